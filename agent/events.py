"""Everything that can happen in a conversation.

A conversation is a list of these events and nothing else. They are saved as they are, so a
field may be added with a default, but never renamed or removed without a migration.
"""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
ProtocolName = Literal["native", "steps"]
StopReason = Literal["limit", "needs_approval", "paused", "your_move", "stopped", "failed"]


# The parts that events are made of


@dataclass(frozen=True)
class ToolSpec:
    """All that the model ever sees of a tool."""

    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Call:
    """The model's wish to run a tool."""

    id: str
    name: str
    arguments: Json
    problem: str = ""  # why the arguments could not be read; such a call is never run
    echo: Json = field(default_factory=dict)  # signatures, to return to the model that made it
    edited: bool = False


@dataclass(frozen=True)
class Step:
    """A thought that the model wrote down under the steps protocol."""

    kind: Literal["START", "THINK", "ANALYZE"]
    content: str


@dataclass(frozen=True)
class Note:
    """One line about a repair: a fixed sentence from `faults.py`, and the particulars."""

    text: str
    detail: str = ""


@dataclass(frozen=True)
class Usage:
    input: int = 0
    output: int = 0
    cached: int = 0


@dataclass(frozen=True)
class Raw:
    """A reply as the server sent it, with the stream's pieces put together."""

    text: str = ""
    reasoning: str = ""
    calls: tuple[Json, ...] = ()  # each has an id, a name, and arguments that are still text
    finish: str = ""
    echo: Json = field(default_factory=dict)  # reasoning, under the keys that it arrived in
    usage: Usage | None = None
    seconds: float = 0.0
    first_token: float | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class File:
    """Something a tool made for the user to download."""

    name: str
    media_type: str
    text: str


@dataclass(frozen=True)
class Source:
    """Where a result came from: a link, or a passage of a document."""

    title: str
    url: str = ""
    score: float | None = None


# The events


@dataclass(frozen=True, kw_only=True)
class Timed:
    at: float = field(default_factory=time.time, compare=False)


@dataclass(frozen=True, kw_only=True)
class Settings(Timed):
    """The choices that hold from here on. Never a key."""

    provider: str = "custom"
    base_url: str = ""
    model: str = ""
    context_tokens: int = 32_768
    protocol: Literal["auto", ProtocolName] = "auto"
    one_step: bool = False
    system_prompt: str = ""
    tools: tuple[ToolSpec, ...] = ()
    max_iterations: int = 10
    answer_schema: Json | None = None
    examples: tuple[tuple[str, Any], ...] = ()  # pairs of a question and its structured answer
    timezone: str = ""
    sample_weather: bool = False
    failing_tool: str = ""  # for lessons: this tool fails on purpose
    stepping: bool = False

    @property
    def author(self) -> tuple[str, str]:
        """Which model, at which endpoint, writes the replies."""
        return self.base_url, self.model


@dataclass(frozen=True)
class Question(Timed):
    text: str
    edited: bool = False


@dataclass(frozen=True)
class Request(Timed):
    """A request to the model, stored as its difference from the one before.

    Whole requests would make storage grow with the square of the conversation.
    """

    protocol: ProtocolName
    kept: int  # this many messages start both requests
    added: tuple[Json, ...]
    options: Json | None  # the body without its messages; None when unchanged


@dataclass(frozen=True)
class Reply(Timed):
    """What the model decided: calls to make, an answer, or only thoughts so far."""

    raw: Raw
    reasoning: str = ""
    words: str = ""  # what it said beside its calls
    steps: tuple[Step, ...] = ()
    calls: tuple[Call, ...] = ()
    answer: str | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Retry(Timed):
    """A request came to nothing, and will be sent again."""

    note: Note
    raw: Raw | None = None
    correction: str = ""  # what the next attempt tells the model
    refused: str = ""  # a part of the request that this server does not take
    wait: float = 0.0


@dataclass(frozen=True)
class Decision(Timed):
    """The user's word on a call that waited for approval."""

    call_id: str
    approved: bool
    reason: str = ""
    arguments: Json | None = None  # set when the user edited them
    always: bool = False  # allow this tool for the rest of the conversation


@dataclass(frozen=True)
class Started(Timed):
    """Saved before a tool runs, so that no crash can make it run twice."""

    call_id: str


@dataclass(frozen=True)
class Result(Timed):
    """The observation: `text` is exactly what the model gets."""

    call_id: str
    text: str
    ok: bool = True
    seconds: float = 0.0
    files: tuple[File, ...] = ()
    sources: tuple[Source, ...] = ()
    offer: str = ""  # a setting that the page may offer as a way round a failure
    edited: bool = False


@dataclass(frozen=True)
class Trimmed(Timed):
    """The turns before `first_turn` leave the request. They stay in the log."""

    first_turn: int


@dataclass(frozen=True)
class Stopped(Timed):
    """The run ended without an answer. It can always be resumed."""

    reason: StopReason
    cause: str = ""
    advice: str = ""
    detail: str = ""
    raw: Raw | None = None


@dataclass(frozen=True)
class Resumed(Timed):
    pass


@dataclass(frozen=True)
class Copied(Timed):
    """All before this came from elsewhere, so none of its permissions count here."""

    how: Literal["fork", "import", "recording"]
    source: str = ""


Event = (
    Settings
    | Question
    | Request
    | Reply
    | Retry
    | Decision
    | Started
    | Result
    | Trimmed
    | Stopped
    | Resumed
    | Copied
)
