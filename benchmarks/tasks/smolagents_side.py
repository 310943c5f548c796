"""smolagents' ToolCallingAgent, run by the peers' Python. `agents.py` talks to it in JSON lines.

Tool calls go back down the pipe, so both agents use the very same tools.
"""

import json
import sys
import threading

from smolagents import ChatMessage, LogLevel, OpenAIModel, Tool, ToolCallingAgent
from smolagents.utils import AgentGenerationError

pipe, sys.stdout = sys.stdout, sys.stderr
one_call_at_a_time = threading.Lock()


def exchange(**message):
    with one_call_at_a_time:
        print(json.dumps(message), file=pipe, flush=True)
        return json.loads(sys.stdin.readline() or sys.exit())


class PipedTool(Tool):
    output_type = "string"
    skip_forward_signature_validation = True

    def __init__(self, spec):
        self.name, self.description = spec["name"], spec["description"]
        self.inputs = {
            name: {"type": about["type"], "description": about.get("description", name)}
            | ({"nullable": True} if "default" in about else {})
            for name, about in spec["parameters"]["properties"].items()
        }
        super().__init__()

    def forward(self, *values, **arguments):
        arguments |= dict(zip(self.inputs, values, strict=False))
        return exchange(call=self.name, arguments=arguments)


class CountingModel(OpenAIModel):
    read = written = 0
    tokens_left = 1  # enough for a warm-up

    def generate(self, *args, **kwargs):
        if self.tokens_left <= 0:
            raise RuntimeError("Out of tokens")
        message = super().generate(*args, **kwargs, max_tokens=self.tokens_left)
        usage = message.raw.usage
        self.read += usage.prompt_tokens - usage.prompt_tokens_details.cached_tokens
        self.written += usage.completion_tokens
        self.tokens_left -= usage.completion_tokens
        return message


def work(job):
    model = CountingModel(**job["model"], client_kwargs={"max_retries": 0}, retry=False)
    tools = [PipedTool(spec) for spec in job["tools"]]
    agent = ToolCallingAgent(tools, model, max_steps=job["limit"], verbosity_level=LogLevel.OFF)
    answer = None
    if not job["questions"]:  # a warm-up: the server reads the start of the prompt
        parts = [("system", agent.system_prompt), ("user", "New task:\nHello")]
        messages = [ChatMessage(role, [{"type": "text", "text": text}]) for role, text in parts]
        model.generate(messages, tools_to_call_from=agent.tools_and_managed_agents)
    for question in job["questions"]:
        model.tokens_left = job["tokens"]
        try:
            answer = str(agent.run(question, reset=False))
        except AgentGenerationError:  # out of tokens
            answer = None
    replies = [getattr(step, "model_output", None) for step in agent.memory.steps]
    replies = [reply for reply in replies if reply]
    return {"answer": answer, "replies": replies, "read": model.read, "written": model.written}


if __name__ == "__main__":
    job = exchange()
    while True:
        job = exchange(**work(job))
