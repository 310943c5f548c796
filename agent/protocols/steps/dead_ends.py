"""Noticing that a turn is getting nowhere. Each function judges the last of the results."""

import re
from collections.abc import Sequence

from agent.events import Call, Result, Settings, ToolSpec
from agent.toolbox import NOT_ALLOWED

Results = list[tuple[Call, Result]]


def is_dead_end(results: Results) -> bool:
    """Whether the call told the model nothing new, or failed because of its input."""
    return _is_repeat(results) or _names_its_input(*results[-1])


def tools_on_offer(results: Results, settings: Settings) -> Sequence[ToolSpec]:
    """A repeated call takes its tool away for one reply. A second repeat leaves only the answer."""
    if not _is_repeat(results):
        return settings.tools
    if settings.one_step or any(_is_repeat(results[:n]) for n in range(len(results))):
        return ()
    return [tool for tool in settings.tools if tool.name != results[-1][0].name]


def _is_repeat(results: Results) -> bool:
    seen = [(call.name, call.arguments, result.text) for call, result in results]
    return bool(seen) and seen[-1] in seen[:-1]


def _names_its_input(call: Call, result: Result) -> bool:
    """An error such as "No class 'Noor'" may mean that a lookup was skipped.

    A refusal does not, and looking for a way round one makes a small model forget to report it.
    """
    if result.ok or NOT_ALLOWED in result.text:
        return False
    error = result.text.lower()
    values = (str(value).lower() for value in call.arguments.values())
    return any(
        re.search(rf"(?<!\w){re.escape(value)}(?!\w)", error, re.ASCII)  # Chinese has no spaces
        for value in values
        if value and value in error
    )
