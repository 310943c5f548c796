"""A turn as HTML. Live, saved, compared and exported runs are all drawn from here.

The panels are plain `<details>`, so they open at once, with no trip to the server.
"""

import json
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from agent import protocols
from agent.log import Draft, Log, Progress
from agent.tools.plan import checklist
from agent.turn import Turn
from pages.ui.render import macros
from pages.ui.text import blocks


class Place(NamedTuple):
    """Where a turn is drawn."""

    conversation: str
    number: int  # the turn's index in its conversation
    language: str
    links: bool = True  # whether the panels link to the inspector


def turn_html(turn: Turn, place: Place) -> str:
    """A turn that is not running."""
    return _panels(turn, place, running=False) + _ending(turn, place)


past_turn_html = lru_cache(maxsize=128)(turn_html)  # a past turn never changes


def live_parts(log: Log, place: Place, running: bool) -> list[str]:
    """The last turn in four parts, so that a new token redraws only the smallest."""
    turn, live, html = log.turns[place.number], log.live, macros("trace.html", place.language)
    running = running and turn.status == "open"
    panels = _panels(turn, place, running)
    if not running:
        return [panels, "", "", _ending(turn, place)]
    if isinstance(live, Progress):
        return [panels, html.progress(live), "", ""]
    draft = protocols.choose(log).preview(live) if live else Draft()
    *settled, last = blocks(draft.text)
    return [panels, html.thinking(draft.reasoning), html.draft(settled), html.draft([last.strip()])]


def _panels(turn: Turn, place: Place, running: bool) -> str:
    return str(macros("trace.html", place.language).panels(turn, place, checklist(turn), running))


def _ending(turn: Turn, place: Place) -> str:
    structured = ""
    if turn.answer and turn.iterations[-1].settings.answer_schema is not None:
        with suppress(ValueError):  # an imported answer may be anything
            structured = json.dumps(json.loads(turn.answer), indent=2, ensure_ascii=False)
    return str(macros("trace.html", place.language).ending(turn, place, structured))
