"""Noticing that a turn is getting nowhere. Each function judges the last of the results."""

import re

from agent.events import Call, Result

Results = list[tuple[Call, Result]]


def is_dead_end(results: Results) -> bool:
    """Whether the call told the model nothing new, or failed because of its input.

    An error that names the input, such as "No class 'Noor'", may mean that a lookup was skipped.
    A refusal does not, and looking for a way round one makes a small model forget to report it.
    """
    call, result = results[-1]
    words = re.findall(r"\w{2,}", " ".join(map(str, call.arguments.values())))
    return repeats(results) > 0 or (not result.ok and any(word in result.text for word in words))


def repeats(results: Results) -> int:
    """How often the same call had already given the same result."""
    seen = [(call.name, call.arguments, result.text) for call, result in results]
    return seen.count(seen[-1]) - 1 if seen else 0
