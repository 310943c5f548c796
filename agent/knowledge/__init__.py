"""Long-term memory and documents: texts that are found again by keyword and by meaning.

A file goes through `reading`, `passages` and `documents`; a fact goes through `memories`.
`search` finds both, by joining what `keywords` and `vectors` find.
"""

from collections.abc import Callable
from typing import Literal

from agent.log import Progress
from agent.tool import current_log

Shelf = Literal["memories", "passages"]  # the name of a table of texts
Report = Callable[[str, float], None]  # is told the stage of slow work, and how far it has come


def quiet(stage: str, fraction: float) -> None:
    """A Report for when nobody is watching."""


def in_chat(stage: str, fraction: float) -> None:
    """A Report for tools: it shows in the conversation that called them."""
    current_log().show(Progress(stage, fraction))
