"""The whole idea: the model decides, the code executes, the result goes back, the loop repeats.

Set OPENAI_API_KEY and OPENAI_MODEL (and OPENAI_BASE_URL for another provider), then:
    python examples/minimal_agent.py "How many times is r in strawberry?"
Some OpenAI models take tools only if you add reasoning_effort="none" to the request.
"""

import json
import os
import sys
from typing import Any

from openai import OpenAI


def count_letter(word: str, letter: str) -> int:
    return word.lower().count(letter.lower())


FUNCTIONS = {"count_letter": count_letter}
SCHEMA = {  # all that the model sees of the function
    "name": "count_letter",
    "description": "Count how often a letter appears in a word.",
    "parameters": {
        "type": "object",
        "properties": {"word": {"type": "string"}, "letter": {"type": "string"}},
        "required": ["word", "letter"],
    },
}
TOOLS: list[Any] = [{"type": "function", "function": SCHEMA}]


def run_tool(name: str, arguments: str) -> str:
    try:
        return str(FUNCTIONS[name](**json.loads(arguments)))  # a string in, and a string out
    except Exception as error:  # a failure is a result too: the model can try again
        return f"Error: {error!r}"


def agent(question: str, max_iterations: int = 10) -> str:
    client, model = OpenAI(), os.environ["OPENAI_MODEL"]
    messages: list[Any] = [{"role": "user", "content": question}]
    for _ in range(max_iterations):
        response = client.chat.completions.create(model=model, messages=messages, tools=TOOLS)
        reply = response.choices[0].message.to_dict()
        if not reply.get("tool_calls"):  # the model decides
            return str(reply["content"])
        messages.append(reply)  # first the call, then its result
        for call in messages[-1]["tool_calls"]:
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            result = run_tool(name, arguments)  # the code executes
            print(f"{name}({arguments}) -> {result}")
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    sys.exit(f"No answer after {max_iterations} iterations.")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not os.environ.get("OPENAI_MODEL"):
        sys.exit(__doc__)
    print(agent(" ".join(sys.argv[1:])))
