"""The log: the only state of a conversation. Events are added, and never changed."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from agent.events import (
    Copied,
    Decision,
    Event,
    Json,
    ProtocolName,
    Question,
    Reply,
    Request,
    Result,
    Resumed,
    Retry,
    Settings,
    Started,
    Stopped,
    Trimmed,
)
from agent.turn import Iteration, Turn

MESSAGE_OVERHEAD = 24  # bytes' worth of role markers around each message


@dataclass(frozen=True)
class Draft:
    """A reply that is still streaming. It is shown, and not stored."""

    text: str = ""
    reasoning: str = ""


@dataclass(frozen=True)
class Progress:
    """How far a download or another slow start has come. Shown, and not stored."""

    stage: str
    fraction: float


class Log:
    """The events, and views of them that `add` keeps current so that no question is slow."""

    def __init__(
        self,
        events: Iterable[Event] = (),
        save: Callable[[int, Event], None] | None = None,
        id: str = "",
    ) -> None:
        self.id = id
        self.events: list[Event] = []
        self.turns: list[Turn] = []
        self.settings = Settings()
        self.copied: Copied | None = None
        self.own_from = 0  # the events before this position were copied from elsewhere
        self.first_turn = 0  # the oldest turn that the model still sees
        self.allowed: set[str] = set()  # tools that no longer wait for approval
        self.call_ids: set[str] = set()
        self.last_body: Json = {"messages": []}
        self.live: Draft | Progress | None = None
        self.version = 0  # rises with all that a front end should draw
        self._refused: dict[tuple[str, str], set[str]] = {}
        self._save = save
        self._changed = threading.Condition()
        for event in events:
            self._apply(event)

    def add(self, event: Event) -> None:
        """Save an event, and only then let anyone see it."""
        if self._save:
            self._save(len(self.events), event)
        self._apply(event)
        self.show(None)

    def add_request(self, protocol: ProtocolName, body: Json) -> None:
        self.add(Request(protocol, *difference(self.last_body, body)))

    def show(self, live: Draft | Progress | None) -> None:
        with self._changed:
            self.live = live
            self.version += 1
            self._changed.notify_all()

    def wait(self, version: int, timeout: float) -> bool:
        """Block until there is something newer than `version`. False if there is not in time."""
        with self._changed:
            return self._changed.wait_for(lambda: self.version != version, timeout)

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def iteration(self) -> Iteration:
        return self.turn.iterations[-1]

    @property
    def refused(self) -> set[str]:
        """The parts of a request that the current model has turned down."""
        return self._refused.setdefault(self.settings.author, set())

    def _apply(self, event: Event) -> None:
        match event:
            case Settings():
                if event.context_tokens != self.settings.context_tokens:
                    self.first_turn = 0  # a larger context may have room for them again
                self.settings = event
            case Question():
                self.turns.append(Turn(event, len(self.events), size=_size(event.text)))
            case Request():
                self._apply_request(event)
            case Retry():
                self.iteration.retries.append(event)
                if event.refused:
                    self.refused.add(event.refused)
            case Reply():
                self.iteration.reply = event
                self.call_ids.update(call.id for call in event.calls)
                self.turn.size += _size(event.raw.text + "".join(map(str, event.raw.calls)))
            case Decision():
                self.iteration.decisions[event.call_id] = event
                if event.approved and event.always:
                    self.allowed |= {c.name for c in self.iteration.calls if c.id == event.call_id}
            case Started():
                self.iteration.started[event.call_id] = event.at
            case Result():
                self.iteration.results[event.call_id] = event
                self.turn.size += _size(event.text)
            case Trimmed():
                self.first_turn = event.first_turn
            case Stopped():
                self.turn.stopped = event
            case Resumed():
                if self.turn.status == "limit":
                    self.turn.counted_from = len(self.turn.iterations)
                self.turn.stopped = None
            case Copied():
                self._drop_permissions(event)
        self.events.append(event)

    def _apply_request(self, request: Request) -> None:
        self.last_body = next_body(self.last_body, request)
        iteration = Iteration(self.settings, request, len(self.events))
        iteration.hidden_turns = self.first_turn
        if earlier_attempt := self.turn.unanswered_request:
            iteration.retries = earlier_attempt.retries
            self.turn.iterations[-1] = iteration
        else:
            self.turn.iterations.append(iteration)

    def _drop_permissions(self, copied: Copied) -> None:
        self.copied, self.own_from, self.allowed = copied, len(self.events), set()
        for call in self.turn.open_calls if self.turns else []:
            self.iteration.decisions.pop(call.id, None)

    def bodies(self, iterations: Iterable[Iteration]) -> list[Json]:
        """The requests of these iterations exactly as they were sent, oldest first."""
        wanted = {iteration.position for iteration in iterations}
        found, body = [], Json(messages=[])
        for position, event in enumerate(self.events[: max(wanted, default=-1) + 1]):
            if isinstance(event, Request):
                body = next_body(body, event)
                if position in wanted:
                    found.append(body)
        return found


def next_body(body: Json, request: Request) -> Json:
    """The request that `request` describes, given the one before it."""
    options = body if request.options is None else request.options
    return {**options, "messages": [*body["messages"][: request.kept], *request.added]}


def difference(before: Json, after: Json) -> tuple[int, tuple[Json, ...], Json | None]:
    """What `next_body` needs to get from one request to the next."""
    old, new = before["messages"], after["messages"]
    kept = min(len(old), len(new))
    if old[:kept] != new[:kept]:
        kept = next(n for n in range(kept) if old[n] != new[n])
    options = after | {"messages": None}  # the key stays, to keep its place in the body
    return kept, tuple(new[kept:]), None if options == before | {"messages": None} else options


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + MESSAGE_OVERHEAD
