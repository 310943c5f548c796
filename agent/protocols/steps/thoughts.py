"""Patterns that give the steps' thoughts a fixed shape.

Left free, a small model skips the very decision that it then gets wrong: it calls a tool for
"Thanks", invents a tool, acts on a false condition, or gives up at the first error.
"""

import re
from collections.abc import Iterable

from agent.events import ToolSpec
from agent.protocols.steps import wording
from agent.turn import Turn

ANY = r'[^"\\\n]*'
SENTENCE = r'([^"\\\n.。]|\.[^"\\\n ])+[.。]'  # the dot in 2.5 does not end it
PLAIN = re.compile(r"[\w .?,!:%'，。？！、《》-]{1,100}")  # short, and safe to put in a pattern
NOT_NOTHING = r'([^n"\\\n]|n[^o"\\\n])'
NO_TOOLS = f"I have no tools{ANY}"


def opening(question: str, tools: Iterable[ToolSpec]) -> tuple[str, str]:
    """Name the closest tool, and say whether it fits. Returns the yes, and the no."""
    plan = f"First I must find out whether {SENTENCE} " if wording.has_condition(question) else ""
    fits = rf"{_one_of(tools)}\. Is it made for this\?"
    no = rf"No(\.|,{SENTENCE})"
    # It may think again, of a tool that exists. Left to invent one, it claims to have used it.
    closest = f"{plan}Closest tool: ({fits} {no} Next closest: )?{fits}"
    return rf"{closest} Yes\.", f"({closest} {no}|{plan}Small talk{ANY})"


def way_round(others: Iterable[ToolSpec]) -> tuple[str, str]:
    """At a dead end, say whether another tool can find what is missing: the yes, and the no."""
    ask = rf"Still needed: {SENTENCE} Closest other tool: {_one_of(others)}\. Can it look that up\?"
    return rf"{ask} Yes\.", rf"{ask} No\."


def is_condition_open(turn: Turn) -> bool:
    """Whether the question has a condition that no thought has yet called true or false."""
    if not wording.has_condition(turn.question.text):
        return False
    thoughts = " ".join(s.content for i in turn.iterations if i.reply for s in i.reply.steps)
    return not re.search("So it is (true|false)", thoughts)


def condition(question: str) -> tuple[str, str]:
    """Call the condition true, false or unknown. Returns "go on", and "stop here"."""
    check = f"Condition: {SENTENCE} Fact: {SENTENCE} So it is"
    if wording.has_exception(question):  # after "unless", it is a true condition that forbids
        return f"{check} (true|false|unknown){ANY}", rf"{check} true\."
    # The model may find a condition false and act anyway, unless it has to name another need.
    false = f"false, and I must not{SENTENCE} Still needed:"
    return f"{check} (true|unknown|{false} {NOT_NOTHING}){ANY}", rf"{check} {false} nothing\."


def restating(question: str) -> str:
    """In its own words, the model may shrink the question to what it has already found."""
    asked = "Asked in Chinese" if wording.is_chinese(question) else "Asked"
    if wording.has_condition(question) or not PLAIN.fullmatch(question):
        return f"{asked}: {ANY}"
    quoted = question.replace(".", r"\.").replace("?", r"\?")
    return f"{asked}: {quoted} Got: {ANY}"


def _one_of(tools: Iterable[ToolSpec]) -> str:
    return f"({'|'.join(tool.name for tool in tools)})"
