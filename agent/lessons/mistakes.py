"""Classic mistakes, written as a beginner would write them, and the same code put right.

Each gets `ask`, which sends messages to the model and returns its reply, and the messages so
far. The fifth mistake, a vague description, is in `tools.py`.
"""

import json
from collections.abc import Callable

from agent.events import Json
from agent.lessons.tools import check_job, count_letter

Ask = Callable[[list[Json]], Json]


def calls(reply: Json) -> list[Json]:
    return list(reply.get("tool_calls", []))


def result(call: Json, content: object) -> Json:
    return {"role": "tool", "tool_call_id": call["id"], "content": content}


def no_call(ask: Ask, messages: list[Json]) -> None:
    reply = ask(messages)
    for call in calls(reply):
        args = call["function"]["arguments"]
        args = json.loads(args)
        n = count_letter(args["word"], args["letter"])
        messages.append(result(call, str(n)))
    ask(messages)


def no_loads(ask: Ask, messages: list[Json]) -> None:
    reply = ask(messages)
    messages.append(reply)
    for call in calls(reply):
        args = call["function"]["arguments"]
        n = count_letter(args["word"], args["letter"])
        messages.append(result(call, str(n)))
    ask(messages)


def no_str(ask: Ask, messages: list[Json]) -> None:
    reply = ask(messages)
    messages.append(reply)
    for call in calls(reply):
        args = call["function"]["arguments"]
        args = json.loads(args)
        n = count_letter(args["word"], args["letter"])
        messages.append(result(call, n))
    ask(messages)


def fixed(ask: Ask, messages: list[Json]) -> None:
    reply = ask(messages)
    messages.append(reply)
    for call in calls(reply):
        args = call["function"]["arguments"]
        args = json.loads(args)
        n = count_letter(args["word"], args["letter"])
        messages.append(result(call, str(n)))
    ask(messages)


def no_limit(ask: Ask, messages: list[Json]) -> None:
    while True:
        reply = ask(messages)
        if not calls(reply):
            return
        messages.append(reply)
        for call in calls(reply):
            messages.append(result(call, check_job()))


def limited(ask: Ask, messages: list[Json]) -> None:
    for _ in range(3):
        reply = ask(messages)
        if not calls(reply):
            return
        messages.append(reply)
        for call in calls(reply):
            messages.append(result(call, check_job()))
