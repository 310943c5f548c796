"""From a server's bytes to one reply. Any key of any chunk may be missing."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from agent.events import Json, Note, Raw, Usage
from agent.faults import Fault, Problem, Repair
from agent.keys import redact
from agent.log import Draft
from agent.models.errors import explain
from agent.models.fragments import CallFragments

MAX_REPLY_CHARACTERS = 2_000_000
MAX_LINE_BYTES = 16_000_000
REASONING_KEYS = ("reasoning_content", "reasoning")
BAD_ENDINGS = {
    "content_filter": Problem.FILTERED,
    "sensitive": Problem.FILTERED,
    "model_context_window_exceeded": Problem.OVERFLOW,
    "error": Problem.BROKEN_STREAM,
    "abort": Problem.BROKEN_STREAM,
    "network_error": Problem.BROKEN_STREAM,
    "insufficient_system_resource": Problem.BROKEN_STREAM,
}


def read_stream(
    pieces: Iterable[bytes], request: Json, show: Callable[[Draft], None], patience: float
) -> Raw:
    reply = Assembly(request)
    other_lines: list[str] = []
    for line in _lines(pieces):
        field, _, data = line.partition(":")
        if field in ("data", "error"):
            reply.add_line(field, data.strip())
            show(Draft(reply.text, reply.reasoning))
        elif not reply.chunks and field not in ("", "event", "id", "retry"):
            other_lines.append(line)
        if time.monotonic() - reply.last_heard > patience:  # keep-alives are not an answer
            raise Fault(Problem.STALLED, f"Nothing new came for {patience:g} s.")
    if other_lines and not reply.chunks:
        reply.add_whole("\n".join(other_lines))
    return reply.finished()


def _lines(pieces: Iterable[bytes]) -> Iterator[str]:
    # Split as bytes: text would also split at U+2028, which JSON allows inside a string.
    rest = b""
    for piece in pieces:
        *lines, rest = (rest + piece).replace(b"\r", b"\n").split(b"\n")
        yield from (line.decode("utf-8-sig", "replace") for line in lines if line)
        if len(rest) > MAX_LINE_BYTES:
            raise Fault(Problem.ENDLESS)
    yield rest.decode("utf-8-sig", "replace")


class Assembly:
    """The reply so far."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.text = self.finish = ""
        self.echo: Json = {}
        self.calls = CallFragments()
        self.usage: Usage | None = None
        self.notes: list[Note] = []
        self.chunks = 0
        self.saw_end = False
        self.began = self.last_heard = time.monotonic()
        self.first_token: float | None = None

    @property
    def reasoning(self) -> str:
        return next((self.echo[key] for key in REASONING_KEYS if self.echo.get(key)), "")

    def add_line(self, field: str, data: str) -> None:
        if data == "[DONE]":
            self.saw_end = True
        elif field == "error":
            raise explain(500, data, self.request)
        elif data.startswith("{"):  # anything else is a keep-alive
            try:
                self.add_chunk(json.loads(data))
            except (ValueError, TypeError, AttributeError) as error:
                detail = f"Unreadable chunk: {data[:200]}"
                raise Fault(Problem.BROKEN_STREAM, detail, self.raw()) from error

    def add_whole(self, body: str) -> None:
        """The server ignored `stream`, or is no chat server at all."""
        try:
            chunk = json.loads(body)
        except ValueError:
            chunk = None
        if not isinstance(chunk, dict) or not chunk.keys() & {"choices", "error"}:
            raise explain(200, chunk or body, {})
        self.add_chunk(chunk)
        self.notes.append(Note(Repair.NOT_STREAMED))
        self.saw_end = True

    def add_chunk(self, chunk: Json) -> None:
        self.chunks += 1
        choice = (chunk.get("choices") or [{}])[0]
        error = chunk.get("error") or choice.get("error")
        if error or chunk.get("object") == "error":
            code = (error if isinstance(error, dict) else chunk).get("code")
            status = code if isinstance(code, int) and 400 <= code < 600 else 500
            raise explain(status, error or chunk, self.request)
        if usage := chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage"):
            self.usage = _usage(usage)  # a running total, so the last one counts
        self.finish = str(choice.get("finish_reason") or self.finish)
        self.add_delta(choice.get("delta") or choice.get("message") or {})

    def add_delta(self, delta: Json) -> None:
        self.text += _text(delta.get("content") or delta.get("refusal"))
        for key in REASONING_KEYS:
            if isinstance(delta.get(key), str):  # even an empty one must go back
                self.echo[key] = self.echo.get(key, "") + delta[key]
        for detail in delta.get("reasoning_details") or []:
            _add_detail(self.echo.setdefault("reasoning_details", []), detail)
        for fragment in delta.get("tool_calls") or []:
            self.calls.add(fragment)
        if any(value for key, value in delta.items() if key != "role"):
            self.last_heard = time.monotonic()
            self.first_token = self.first_token or self.last_heard - self.began
        if len(self.text) + len(self.reasoning) + self.calls.size > MAX_REPLY_CHARACTERS:
            raise Fault(Problem.ENDLESS)

    def raw(self) -> Raw:
        calls = self.calls.finished()
        return Raw(
            text=redact(self.text),
            reasoning=redact(self.reasoning),
            calls=calls,
            finish=self.finish,
            echo={k: redact(v) if isinstance(v, str) else v for k, v in self.echo.items()},
            usage=self.usage,
            seconds=time.monotonic() - self.began,
            first_token=self.first_token,
            notes=(*self.notes, *map(Note, self.calls.repairs)),
        )

    def finished(self) -> Raw:
        raw = self.raw()
        if self.finish in BAD_ENDINGS:
            raise Fault(BAD_ENDINGS[self.finish], f"finish_reason: {self.finish}", raw)
        if not (self.finish or self.saw_end):
            raise Fault(Problem.BROKEN_STREAM, raw=raw)
        return raw


def _text(content: Any) -> str:
    """Content is text, or a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def _usage(usage: Json) -> Usage:
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    counts = usage.get("prompt_tokens"), usage.get("completion_tokens"), cached
    return Usage(*(int(count or 0) for count in counts))


def _add_detail(details: list[Json], piece: Json) -> None:
    """Join the streamed pieces of a block of reasoning; a signature is for the whole block."""
    last = details[-1] if details else {}
    same_block = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if details and same_block and "data" not in piece:
        joined = {k: last.get(k, "") + piece[k] for k in ("text", "summary") if piece.get(k)}
        last.update({key: value for key, value in piece.items() if value}, **joined)
    else:
        details.append(dict(piece))
