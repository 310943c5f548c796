"""The JSON Schema of the next steps reply. A server that enforces it allows no other reply.

A reply is a thought and an action, and the action must agree with the thought. With one step in
each request, the thoughts are free.
"""

from collections.abc import Sequence

from agent.events import Json, ToolSpec
from agent.log import Log
from agent.protocols.steps import dead_ends, thoughts, wording


def next_reply(log: Log) -> Json:
    settings = log.settings
    answer = settings.answer_schema or {"type": "string"}
    tools = dead_ends.tools_on_offer(log.turn.results, settings)
    output = _step("OUTPUT", content=answer)
    if not settings.one_step:
        pairs = _after_a_result if log.turn.results else _at_the_start
        root = _object(steps={"anyOf": pairs(log, tools, output)})
    elif thought := _thought_due(log):
        root = _thought(thought)
    else:
        root = {"type": "object", **_action(tools, output)}
    # A $ref starts from the root, so the definitions of the schemas inside must move up there.
    for inner in (answer, *(tool.parameters for tool in settings.tools)):
        for key in inner.keys() & {"$defs", "definitions"}:
            root[key] = root.get(key, {}) | inner[key]
    return root


def _at_the_start(log: Log, tools: Sequence[ToolSpec], output: Json) -> list[Json]:
    """A tool may be called only after saying that one fits."""
    if not tools:
        return [_pair("THINK", thoughts.NO_TOOLS, output)]
    fits, no_need, none_fits = thoughts.opening(log.turn.question.text, tools)
    return [
        _pair("THINK", fits, _action(tools, output)),
        _pair("THINK", no_need, output),
        _pair("THINK", none_fits, _giving_up(log, output)),
    ]


def _after_a_result(log: Log, tools: Sequence[ToolSpec], output: Json) -> list[Json]:
    """A dead end comes first, then an open condition, and otherwise what was asked."""
    turn, action = log.turn, _action(tools, output)
    call, _ = turn.results[-1]
    same = [tool for tool in tools if tool.name == call.name]
    others = [tool for tool in tools if tool.name != call.name]
    if others and dead_ends.is_dead_end(turn.results):
        yes, no = thoughts.way_round(others)
        retry_or_end = _action(same, _giving_up(log, output))
        return [_pair("ANALYZE", yes, action), _pair("ANALYZE", no, retry_or_end)]
    if thoughts.is_condition_open(turn):
        go_on, stop = thoughts.condition(turn.question.text)
        return [_pair("ANALYZE", go_on, action), _pair("ANALYZE", stop, output)]
    return [_pair("ANALYZE", thoughts.restating(turn.question.text), action)]


def _giving_up(log: Log, output: Json) -> Json:
    """The examples give up in English, and a small model copies that whatever it was asked in."""
    if log.settings.answer_schema is None and wording.is_chinese(log.turn.question.text):
        return _step("OUTPUT", content={"type": "string", "pattern": f"^{thoughts.IN_CHINESE}$"})
    return output


def _thought_due(log: Log) -> str | None:
    """The classic order: START, THINK, TOOL, then ANALYZE after each observation."""
    replies = [iteration.reply for iteration in log.turn.iterations if iteration.reply]
    if not replies:
        return "START"
    if replies[-1].calls:
        return "ANALYZE"
    return "THINK" if replies[-1].steps[-1].kind == "START" else None


def _thought(kind: str, pattern: str = "") -> Json:
    shape = {"pattern": f"^{pattern}$"} if pattern else {}
    return _step(kind, content={"type": "string", **shape})


def _pair(kind: str, pattern: str, action: Json) -> Json:
    return {"type": "array", "prefixItems": [_thought(kind, pattern), action]}


def _action(tools: Sequence[ToolSpec], output: Json) -> Json:
    return {"anyOf": [*map(_tool_step, tools), output]}


def _tool_step(tool: ToolSpec) -> Json:
    return _step("TOOL", tool_name={"const": tool.name}, input=tool.parameters)


def _step(kind: str, **fields: Json) -> Json:
    return _object(step={"const": kind}, **fields)


def _object(**properties: Json) -> Json:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
