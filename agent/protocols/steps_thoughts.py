"""Patterns that give the steps' thoughts a fixed shape.

Left free, a small model skips the very decision that it then gets wrong: it calls a tool for
"Thanks", invents a tool, acts on a false condition, or gives up at the first error.
"""

import re
from collections.abc import Iterable

from agent.events import ToolSpec
from agent.protocols import wording
from agent.turn import Turn

ANY = r'[^"\\\n]*'
SENTENCE = r'([^"\\\n.。]|\.[^"\\\n ])+[.。]'  # the dot in 2.5 does not end it
PLAIN = re.compile(r"[\w .?,!:%'，。？！、《》-]{1,100}")  # short, and safe to put in a pattern
NO_TOOLS = f"I have no tools{ANY}"


def opening(question: str, tools: Iterable[ToolSpec]) -> tuple[str, str]:
    """Name the closest tool, and say whether it fits. Returns the yes, and the no."""
    plan = f"First I must find out whether {SENTENCE} " if wording.has_condition(question) else ""
    fits = rf"{_one_of(tools)}\. Is it made for this\?"
    yes = rf"Closest tool: ({fits} No{ANY})?{fits} Yes\."  # it may think again
    no = f"(Small talk|Closest tool: {fits} No){ANY}"
    return plan + yes, plan + no


def way_round(others: Iterable[ToolSpec]) -> tuple[str, str]:
    """At a dead end, say whether another tool can find what is missing: the yes, and the no."""
    ask = rf"Still needed: {SENTENCE} Closest other tool: {_one_of(others)}\. Can it look that up\?"
    return rf"{ask} Yes\.", rf"{ask} No\."


def analysis(turn: Turn) -> str:
    """A question's first condition is checked until it is settled. Then comes what was asked."""
    question = turn.question.text
    asked = "Asked in Chinese" if wording.is_chinese(question) else "Asked"
    if wording.has_condition(question):
        return f"{asked}: {ANY}" if _is_settled(turn) else _check(question)
    if PLAIN.fullmatch(question):
        # In its own words, the model may shrink the question to what it has already found.
        quoted = question.replace(".", r"\.").replace("?", r"\?")
        return f"{asked}: {quoted} Got: {ANY}"
    return f"{asked}: {ANY}"


def _check(question: str) -> str:
    # The model may find a condition false and act anyway, until it has said that it must not.
    false = "false" if wording.has_exception(question) else "false, and I must not"
    return f"Condition: {SENTENCE} Fact: {SENTENCE} So it is (true|{false}|unknown){ANY}"


def _is_settled(turn: Turn) -> bool:
    thoughts = " ".join(s.content for i in turn.iterations if i.reply for s in i.reply.steps)
    return bool(re.search("So it is (true|false)", thoughts))


def _one_of(tools: Iterable[ToolSpec]) -> str:
    return f"({'|'.join(tool.name for tool in tools)})"
