"""The JSON Schema of the next steps reply. A server that enforces it allows no other reply."""

from agent.events import Json, ToolSpec
from agent.log import Log
from agent.turn import Turn


def schema(log: Log) -> Json:
    """A thought, then one branch for each enabled tool and one for the answer."""
    settings = log.settings
    answer = settings.answer_schema or {"type": "string"}
    tools = () if _is_going_in_circles(log.turn) else settings.tools
    output = _step("OUTPUT", content=answer)
    action = {"anyOf": [*map(_tool_step, tools), output]}
    if settings.one_step:
        thought = _thought_due(log)
        root = _thought(thought) if thought else {"type": "object", **action}
    elif log.turn.results:
        root = _object(steps=_pair(_thought("ANALYZE"), action))
    else:  # unless it must say yes or no first, a small model calls a tool even for "Thanks"
        choices = [_pair(_decision("yes"), action), _pair(_decision("no"), output)]
        root = _object(steps={"anyOf": choices})
    # A $ref starts from the root, so the definitions of the schemas inside must move up there.
    for inner in (answer, *(tool.parameters for tool in settings.tools)):
        for key in inner.keys() & {"$defs", "definitions"}:
            root[key] = root.get(key, {}) | inner[key]
    return root


def _is_going_in_circles(turn: Turn) -> bool:
    """Whether the last call, and its result, repeat an earlier one.

    Then only the answer is offered: with just that tool taken away, a small model calls another.
    """
    seen = [(call.name, call.arguments, result.text) for call, result in turn.results]
    return bool(seen) and seen[-1] in seen[:-1]


def _thought_due(log: Log) -> str | None:
    """The classic order: START, THINK, TOOL, then ANALYZE after each observation."""
    replies = [iteration.reply for iteration in log.turn.iterations if iteration.reply]
    if not replies:
        return "START"
    if replies[-1].calls:
        return "ANALYZE"
    return "THINK" if replies[-1].steps[-1].kind == "START" else None


def _thought(kind: str) -> Json:
    return _step(kind, content={"type": "string"})


def _decision(word: str) -> Json:
    return _step("THINK", content={"type": "string", "pattern": rf'^Tool needed: {word}[^"\\]*$'})


def _pair(thought: Json, action: Json) -> Json:
    return {"type": "array", "prefixItems": [thought, action]}


def _tool_step(tool: ToolSpec) -> Json:
    return _step("TOOL", tool_name={"const": tool.name}, input=tool.parameters)


def _step(kind: str, **fields: Json) -> Json:
    return _object(step={"const": kind}, **fields)


def _object(**properties: Json) -> Json:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
