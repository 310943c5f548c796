"""The JSON Schema of the next steps reply. A server that enforces it allows no other reply.

Patterns give some thoughts a fixed shape. Left free, a small model skips the very decision that it
then gets wrong: it calls a tool for "Thanks", invents a tool, or acts on a false condition.
With one step in each request, the thoughts are free.
"""

import re

from agent.events import Json, ToolSpec
from agent.log import Log
from agent.protocols import wording
from agent.turn import Turn

ANY = r'[^"\\\n]*'
SENTENCE = r'([^"\\\n.。]|\.[^"\\\n ])+[.。]'  # the dot in 2.5 does not end it
PLAN = f"First I must find out whether {SENTENCE} "
CHECK = f"Condition: {SENTENCE} Fact: {SENTENCE} So it is"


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
        root = _object(steps=_pair(_thought("ANALYZE", _analysis(log.turn)), action))
    elif tools:
        root = _object(steps={"anyOf": _openings(log, action, output)})
    else:
        root = _object(steps=_pair(_thought("THINK", f"I have no tools{ANY}"), output))
    # A $ref starts from the root, so the definitions of the schemas inside must move up there.
    for inner in (answer, *(tool.parameters for tool in settings.tools)):
        for key in inner.keys() & {"$defs", "definitions"}:
            root[key] = root.get(key, {}) | inner[key]
    return root


def _openings(log: Log, action: Json, output: Json) -> list[Json]:
    """A first reply names the closest tool, and may call one only after saying that it fits."""
    names = "|".join(tool.name for tool in log.settings.tools)
    plan = PLAN if wording.has_condition(log.turn.question.text) else ""
    fits = rf"({names})\. Is it made for this\?"
    yes = f"Closest tool: ({fits} No{ANY})?{fits} Yes"  # it may think again, of a tool that exists
    no = f"(Small talk|Closest tool: {fits} No)"
    return [
        _pair(_thought("THINK", f"{plan}{yes}{ANY}"), action),
        _pair(_thought("THINK", f"{plan}{no}{ANY}"), output),
    ]


def _analysis(turn: Turn) -> str:
    """A question's first condition is checked until it is settled. Then comes what was asked."""
    question = turn.question.text
    thoughts = " ".join(s.content for i in turn.iterations if i.reply for s in i.reply.steps)
    if wording.has_condition(question) and not re.search("So it is (true|false)", thoughts):
        # The model may find a condition false and act anyway, until it has said that it must not.
        false = "false" if wording.has_exception(question) else "false, and I must not"
        return f"{CHECK} (true|{false}|unknown){ANY}"
    return f"Asked{' in Chinese' if wording.is_chinese(question) else ''}: {ANY}"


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


def _thought(kind: str, pattern: str = "") -> Json:
    shape = {"pattern": f"^{pattern}$"} if pattern else {}
    return _step(kind, content={"type": "string", **shape})


def _pair(thought: Json, action: Json) -> Json:
    return {"type": "array", "prefixItems": [thought, action]}


def _tool_step(tool: ToolSpec) -> Json:
    return _step("TOOL", tool_name={"const": tool.name}, input=tool.parameters)


def _step(kind: str, **fields: Json) -> Json:
    return _object(step={"const": kind}, **fields)


def _object(**properties: Json) -> Json:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
