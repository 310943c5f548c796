"""Steps as JSON, written the way that the model is asked to write them."""

import json

from agent.events import Json


def step(kind: str, content: str) -> Json:
    return {"step": kind, "content": content}


def tool_step(name: str, arguments: Json) -> Json:
    return {"step": "TOOL", "tool_name": name, "input": arguments}


def as_reply(steps: list[Json], one_step: bool) -> str:
    return compact(steps[0] if one_step and len(steps) == 1 else {"steps": steps})


def compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))  # a fifth fewer tokens
