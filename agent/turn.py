"""Events, grouped as people think of them: a turn is a question and its iterations."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from agent.events import (
    Call,
    Decision,
    Json,
    Note,
    Question,
    Raw,
    Reply,
    Request,
    Result,
    Retry,
    Settings,
    Source,
    Stopped,
    Usage,
)


@dataclass(eq=False)
class Iteration:
    """One model request, and the tool calls that it asked for."""

    settings: Settings
    request: Request
    position: int  # of its last request among the log's events
    retries: list[Retry] = field(default_factory=list)
    reply: Reply | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)
    started: dict[str, float] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    hidden_turns: int = 0  # how many of the oldest turns its request left out

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.reply.calls if self.reply else ()

    def arguments(self, call: Call) -> Json:
        """What the call runs with: the model's arguments, unless the user edited them."""
        decision = self.decisions.get(call.id)
        return decision.arguments if decision and decision.arguments is not None else call.arguments

    @property
    def notes(self) -> list[Note]:
        notes = [retry.note for retry in self.retries]
        return [*notes, *self.reply.raw.notes, *self.reply.notes] if self.reply else notes

    @property
    def attempts(self) -> list[Raw]:
        """Every reply received. The broken ones took time and tokens too."""
        broken = [retry.raw for retry in self.retries if retry.raw]
        return [*broken, self.reply.raw] if self.reply else broken

    @property
    def usage(self) -> Usage:
        counts = [raw.usage for raw in self.attempts if raw.usage]
        return Usage(
            input=sum(usage.input for usage in counts),
            output=sum(usage.output for usage in counts),
            cached=sum(usage.cached for usage in counts),
        )

    @property
    def seconds(self) -> float:
        slowest_tool = max((result.seconds for result in self.results.values()), default=0)
        return sum(raw.seconds for raw in self.attempts) + slowest_tool


@dataclass(eq=False)
class Turn:
    """A question, and all that was done to answer it."""

    question: Question
    position: int  # of the question among the log's events
    iterations: list[Iteration] = field(default_factory=list)
    stopped: Stopped | None = None
    counted_from: int = 0  # Continue at the limit starts a fresh count
    size: int = 0  # roughly how many bytes it adds to a request
    _kept: dict[Hashable, list[Json]] = field(default_factory=dict, init=False, repr=False)

    def once(self, write: Callable[..., list[Json]], *options: Hashable) -> list[Json]:
        """The messages that `write` makes of a past turn. It never changes, so they are kept."""
        if (write, options) not in self._kept:
            self._kept[write, options] = write(self, *options)
        return self._kept[write, options]

    @property
    def answer(self) -> str | None:
        reply = self.iterations[-1].reply if self.iterations else None
        return reply.answer if reply else None

    @property
    def status(self) -> str:
        """`answered`, a reason for stopping, or `open`: running now, or cut off by a crash."""
        if self.answer is not None:
            return "answered"
        return self.stopped.reason if self.stopped else "open"

    @property
    def open_calls(self) -> list[Call]:
        """The calls that have no result yet."""
        if not self.iterations:
            return []
        last = self.iterations[-1]
        return [call for call in last.calls if call.id not in last.results]

    @property
    def unanswered_request(self) -> Iteration | None:
        """The last iteration, if the model has yet to reply to it."""
        return self.iterations[-1] if self.iterations and not self.iterations[-1].reply else None

    @property
    def iterations_used(self) -> int:
        return len(self.iterations) - self.counted_from - bool(self.unanswered_request)

    @property
    def results(self) -> list[tuple[Call, Result]]:
        """The finished calls with their results, in call order."""
        return [
            (call, iteration.results[call.id])
            for iteration in self.iterations
            for call in iteration.calls
            if call.id in iteration.results
        ]

    @property
    def sources(self) -> list[Source]:
        found = {(s.title, s.url): s for _, result in self.results for s in result.sources}
        return list(found.values())

    @property
    def tokens(self) -> int:
        return sum(usage.input + usage.output for usage in (i.usage for i in self.iterations))

    @property
    def seconds(self) -> float:
        return sum(iteration.seconds for iteration in self.iterations)
