"""The JSON Schema of the next steps reply. A server that enforces it allows no other reply.

Patterns give some thoughts a fixed shape. Left free, a small model skips the very decision that it
then gets wrong: it calls a tool for "Thanks", invents a tool, or acts on a false condition.
"""

import re

from agent.events import Json, ToolSpec
from agent.log import Log
from agent.protocols.steps_prompt import is_chinese
from agent.turn import Turn

ANY = r'[^"\\]*'
SENTENCE = r'([^"\\.]|\.[^"\\ ])+\.'  # the dot in 2.5 does not end it
PLAN = f"First I must find out whether {SENTENCE} "
CHECK = f"Condition: {SENTENCE} Fact: {SENTENCE} So it is (true|false, and I must not|unknown){ANY}"
CONDITIONAL = re.compile(r"\b(if|unless|provided|as long as)\b|如果|要是|假如|除非|只要|若", re.I)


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
        root = _object(steps=_pair(_analysis(log.turn), action))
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
    plan = PLAN if CONDITIONAL.search(log.turn.question.text) else ""
    asks = rf"{plan}Closest tool: ({names})\. Is it made for this\?"
    return [
        _pair(_thought("THINK", f"{asks} (No{ANY})?Yes{ANY}"), action),  # it may think again
        _pair(_thought("THINK", f"(Small talk|{asks} No){ANY}"), output),
    ]


def _analysis(turn: Turn) -> Json:
    """A question's "if" is checked until it is settled. Then results are held against the task."""
    thoughts = " ".join(s.content for i in turn.iterations if i.reply for s in i.reply.steps)
    settled = re.search("So it is (true|false)", thoughts)
    is_due = CONDITIONAL.search(turn.question.text) and not settled
    asked = "Asked in Chinese" if is_chinese(turn.question.text) else "Asked"
    return _thought("ANALYZE", CHECK if is_due else f"{asked}: {ANY}")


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
