"""Patterns that give the steps' thoughts a fixed shape.

Left free, a small model skips the very decision that it then gets wrong: it calls a tool for
"Thanks", invents a tool, acts on a false condition, or gives up at the first error.

A function that returns several patterns gives first the one that lets the model go on.
"""

import re
from collections.abc import Sequence

from agent.events import ToolSpec
from agent.protocols.steps import wording
from agent.protocols.steps.prompt import MOST_TOOLS_RECALLED
from agent.turn import Turn

ANY = r'[^"\\\n]*'
SENTENCE = r'([^"\\\n.。]|\.[^"\\\n ])+[.。]'  # the dot in 2.5 does not end it
QUOTABLE = re.compile(r"[\w .?,!:%'，。？！、《》-]{1,100}")  # short, and safe to put in a pattern
FITS, ALONE = r"Is it made for this\?", r"Can I do it without a tool\?"
# The last check before giving up. To "Is it common knowledge?", it says yes about share prices too.
# The examples leave it out, since every request would pay for it there.
KNOWN = r"Is it a well-known fact that never changes\?"
SMALL_TALK = f"Small talk{ANY}"
IN_CHINESE = f"[一-龥]{ANY}"
NO_TOOLS = f"I have no tools{ANY}"


def opening(question: str, tools: Sequence[ToolSpec]) -> tuple[str, str, str]:
    """Closest tool: get_time. Is it made for this? Yes. Or it needs no tool, or it gives up."""
    plan = f"First I must find out whether {SENTENCE} " if wording.has_condition(question) else ""
    first = rf"Closest tool: {_one_of(tools)}\. {FITS}"
    alone = rf"{first} No\. {ALONE}"  # unless it is asked, it refuses to tell what it knows
    fits, stuck = first, alone
    if 1 < len(tools) <= MOST_TOOLS_RECALLED:
        stuck = f"({'|'.join(_second_guess(tool, tools) for tool in tools)})"
        fits = f"({first}|{stuck})"
    known = rf"{stuck} No\. {KNOWN}"
    no_need = rf"(({alone}|{known}) Yes\.|{SMALL_TALK})"
    return rf"{plan}{fits} Yes\.", f"{plan}{no_need}", rf"{plan}{known} No\."


def _second_guess(first: ToolSpec, tools: Sequence[ToolSpec]) -> str:
    """One wrong guess is no reason to give up. Left free, it repeats that or invents a tool."""
    others = [tool for tool in tools if tool is not first]
    return rf"Closest tool: {first.name}\. {FITS} No\. {ALONE} No\. {_other(others)}"


def way_round(others: Sequence[ToolSpec]) -> tuple[str, str]:
    """Still needed: Noor's class. Closest other tool: find_student. Can it look that up? Yes."""
    ask = rf"Still needed: {SENTENCE} {_other(others)}"
    return rf"{ask} Yes\.", rf"{ask} No\."


def is_condition_open(turn: Turn) -> bool:
    """Whether the question has a condition that no thought has yet called true or false."""
    if not wording.has_condition(turn.question.text):
        return False
    thoughts = " ".join(s.content for i in turn.iterations if i.reply for s in i.reply.steps)
    return not re.search("So it is (true|false)", thoughts)


def condition(question: str) -> tuple[str, str]:
    """For example: Condition: it rains. Fact: it is raining. So it is true."""
    check = f"Condition: {SENTENCE} Fact: {SENTENCE} So it is"
    allows, forbids = ("false", "true") if wording.has_exception(question) else ("true", "false")
    # The model may find that it must not act, and act anyway, unless it has to name another need.
    stop = f"{forbids}, and I must not{SENTENCE} Still needed:"
    go_on = f"{check} ({allows}|unknown|{stop} (to|the) ){ANY}"
    return go_on, go_on if wording.has_alternative(question) else rf"{check} {stop} nothing\."


def restating(question: str) -> str:
    """For example: Asked: How warm is Oslo? Got: 4 degrees."""
    asked = "Asked in Chinese" if wording.is_chinese(question) else "Asked"
    if wording.has_condition(question) or not QUOTABLE.fullmatch(question):
        return f"{asked}: {ANY}"
    # In its own words, the model may shrink the question to what it has already found.
    quoted = question.replace(".", r"\.").replace("?", r"\?")
    return f"{asked}: {quoted} Got: {ANY}"


def _other(tools: Sequence[ToolSpec]) -> str:
    return rf"Closest other tool: {_one_of(tools)}\. Can it look that up\?"


def _one_of(tools: Sequence[ToolSpec]) -> str:
    return f"({'|'.join(tool.name for tool in tools)})"
