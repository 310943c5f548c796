"""Where a run's time went. Waits for a person, and between retries, are left out."""

from typing import Literal, NamedTuple

from agent.turn import Turn


class Span(NamedTuple):
    iteration: int
    kind: Literal["model", "tool", "error"]
    tool: str
    start: float
    seconds: float
    first_token: float = 0.0


def timeline(turn: Turn) -> list[Span]:
    spans, clock = [], 0.0
    for number, iteration in enumerate(turn.iterations, 1):
        start = clock
        for raw in iteration.attempts:
            spans.append(Span(number, "model", "", start, raw.seconds, raw.first_token or 0.0))
            start += raw.seconds
        for call in iteration.calls:  # they run side by side, so they all start together
            if result := iteration.results.get(call.id):
                kind: Literal["tool", "error"] = "tool" if result.ok else "error"
                spans.append(Span(number, kind, call.name, start, result.seconds))
        clock += iteration.seconds
    return spans
