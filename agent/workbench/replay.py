"""Stepping through a run, live or saved. An earlier moment is only a shorter log."""

import inspect
from functools import cache

from agent.events import Question, Reply, Request, Stopped
from agent.log import Log
from agent.loop import loop
from agent.turn import Iteration, Turn


def end_of(log: Log, turn: Turn) -> int:
    """The position after a turn's last event."""
    later = range(turn.position + 1, len(log.events))
    return next((n for n in later if isinstance(log.events[n], Question)), len(log.events))


def start_of(log: Log, iteration: Iteration) -> int:
    """The position of an iteration's first request. It has several if it was retried."""
    first = iteration.position
    for position in reversed(range(first)):
        if isinstance(log.events[position], Question | Reply):
            break
        if isinstance(log.events[position], Request):
            first = position
    return first


def pauses(log: Log, turn: Turn) -> list[int]:
    """The positions at which the loop was about to send a request, or to run the tools."""
    within = range(turn.position, end_of(log, turn))
    replies = [n + 1 for n in within if isinstance(e := log.events[n], Reply) and e.calls]
    return sorted({*replies, *(start_of(log, iteration) for iteration in turn.iterations)})


def turn_at(log: Log, turn: Turn, position: int) -> Turn:
    """The turn as it stood at one of its pauses."""
    events = log.events[turn.position : position]
    return Log([turn.iterations[0].settings, *events, Stopped("paused")]).turn


def was_run_to_end(log: Log) -> bool:
    """Whether the user stepped through the start of this turn, and then let it go."""
    events = log.events[log.turn.position :]
    paused = any(isinstance(event, Stopped) and event.reason == "paused" for event in events)
    return paused and not log.settings.stepping


@cache
def loop_source() -> tuple[list[str], int]:
    """The lines of the real loop, and the number of the first."""
    return inspect.getsourcelines(loop)


def current_lines(turn: Turn) -> range:
    """The line of `loop_source` where the turn stands, and the rest of its block."""
    lines = loop_source()[0]
    if turn.status == "answered":
        first = next(n for n, line in enumerate(lines) if line.lstrip().startswith("while "))
        return range(first, first + 1)
    phase = "run the tools" if turn.open_calls else "send the request"
    mark = turn.status if turn.status in ("limit", "needs_approval") else phase
    first = next(n for n, line in enumerate(lines) if f'"{mark}"' in line)
    return range(first, [*lines, "\n"].index("\n", first))
