"""Where two runs part. Ids, times and thoughts differ by chance, so they do not count."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from agent.turn import Turn


@dataclass(frozen=True)
class Moment:
    kind: Literal["question", "call", "observation", "answer"]
    text: str
    iteration: int = field(compare=False)  # counted from 1; the question comes before any


def first_difference(a: Turn, b: Turn) -> tuple[Moment | None, Moment | None] | None:
    """What each run has at that point. None stands for a run that had ended by then."""
    return next(
        (pair for pair in zip_longest(_moments(a), _moments(b)) if pair[0] != pair[1]), None
    )


def changed_descriptions(a: Turn, b: Turn) -> list[tuple[str, str, str]]:
    """The tools that both runs had under different descriptions: the name, and each one."""
    one, other = ({s.name: s.description for s in t.iterations[-1].settings.tools} for t in (a, b))
    return [
        (name, text, other[name]) for name, text in one.items() if other.get(name, text) != text
    ]


def _moments(turn: Turn) -> Iterator[Moment]:
    yield Moment("question", turn.question.text, 0)
    for number, iteration in enumerate(turn.iterations, 1):
        for call in iteration.calls:
            arguments = json.dumps(iteration.arguments(call), ensure_ascii=False, sort_keys=True)
            yield Moment("call", f"{call.name} {arguments}", number)
            if result := iteration.results.get(call.id):
                yield Moment("observation", result.text, number)
    if turn.answer is not None:
        yield Moment("answer", turn.answer, len(turn.iterations))
