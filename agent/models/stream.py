"""From a server's chunks to one reply. Any key of any chunk may be missing."""

import json
import time
from collections.abc import Callable, Iterable
from io import StringIO
from typing import Any

from agent.events import Json, Note, Raw, Usage
from agent.faults import Fault, Problem, Repair
from agent.keys import redact
from agent.log import Draft
from agent.models.errors import explain
from agent.models.fragments import CallFragments
from agent.models.sse import NOT_A_STREAM, PAUSE, read_events

MAX_REPLY_CHARACTERS = 2_000_000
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
    reply, shown = Assembly(request), 0
    for event in read_events(pieces):
        if event != PAUSE:
            reply.add_event(*event)
        elif time.monotonic() - reply.last_heard > patience:  # keep-alives are not an answer
            raise Fault(Problem.STALLED, f"Nothing new came for {patience:g} s.", reply.raw())
        elif shown != reply.size:
            show(Draft(reply.text.getvalue(), reply.reasoning))
            shown = reply.size
        if reply.saw_end:
            break
    return reply.finished()


class Assembly:
    """The reply so far."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.text = StringIO()
        self.thoughts: dict[str, StringIO] = {}  # under the key that they arrived in
        self.details: list[Json] = []
        self.calls = CallFragments({tool["function"]["name"] for tool in request.get("tools", [])})
        self.usage: Usage | None = None
        self.notes: list[Note] = []
        self.finish, self.saw_end, self.size = "", False, 0
        self.began = self.last_heard = time.monotonic()
        self.first_token: float | None = None

    @property
    def reasoning(self) -> str:
        return max((thought.getvalue() for thought in self.thoughts.values()), key=len, default="")

    def add_event(self, name: str, data: str) -> None:
        is_json = data.lstrip("[ \n").startswith("{")
        if data == "[DONE]":
            self.saw_end = True
        elif is_json:
            try:
                self.add_json(name, json.loads(data, strict=False))
            except (ValueError, TypeError, AttributeError, LookupError, RecursionError) as error:
                detail = f"Unreadable chunk: {redact(data)[:200]}"
                raise Fault(Problem.BROKEN_STREAM, detail, self.raw()) from error
        elif name in ("error", NOT_A_STREAM):  # any other text is a keep-alive
            raise explain(500 if name == "error" else 200, data, self.request)

    def add_json(self, name: str, chunk: Any) -> None:
        chunk = chunk[0] if isinstance(chunk, list) else chunk
        choice = (chunk.get("choices") or [{}])[0] or {}
        error = chunk.get("error") or choice.get("error")
        if error or "error" in (name, chunk.get("object")):
            code = str((error if isinstance(error, dict) else chunk).get("code"))
            status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else 500
            raise explain(status, error or chunk, self.request)
        if name == NOT_A_STREAM:
            if "choices" not in chunk:
                raise explain(200, chunk, {})
            self.notes.append(Note(Repair.NOT_STREAMED))
            self.finish = "stop"
        if usage := chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage"):
            self.usage = _usage(usage)  # a running total, so the last one counts
        finish = str(choice.get("finish_reason") or self.finish).lower()
        self.finish = "length" if finish == "max_tokens" else finish
        # Beside a delta, or after one, a whole message only repeats what has been said.
        self.add_delta(choice.get("delta") or ({} if self.size else _as_delta(choice)))

    def add_delta(self, delta: Json) -> None:
        size = self.text.write(_text(delta.get("content") or delta.get("refusal")))
        for key in REASONING_KEYS:
            if isinstance(delta.get(key), str):  # even an empty one must go back
                size += self.thoughts.setdefault(key, StringIO()).write(delta[key])
        for detail in delta.get("reasoning_details") or []:
            _add_detail(self.details, detail)
            size += 1
        size += sum(map(self.calls.add, delta.get("tool_calls") or []))
        if size:
            self.size += size
            self.last_heard = time.monotonic()
            self.first_token = self.first_token or self.last_heard - self.began
        if self.size > MAX_REPLY_CHARACTERS:
            raise Fault(Problem.ENDLESS)

    def raw(self) -> Raw:
        calls = self.calls.finished()
        echo: Json = {key: thought.getvalue() for key, thought in self.thoughts.items()}
        echo |= {"reasoning_details": self.details} if self.details else {}
        return Raw(
            text=redact(self.text.getvalue()),
            reasoning=redact(self.reasoning),
            calls=tuple(map(_redacted, calls)),
            finish=redact(self.finish),
            echo=echo and _redacted(echo),
            usage=self.usage,
            seconds=time.monotonic() - self.began,
            first_token=self.first_token,
            notes=(*self.notes, *map(Note, self.calls.repairs)),
        )

    def finished(self) -> Raw:
        raw = self.raw()
        if self.finish in BAD_ENDINGS:
            raise Fault(BAD_ENDINGS[self.finish], f"finish_reason: {self.finish}", raw)
        if self.finish or (self.saw_end and all(call["arguments"] for call in raw.calls)):
            return raw
        # With no finish reason, a token count or a [DONE] only hints that nothing is missing.
        hinted = self.saw_end or (raw.usage and raw.text and not raw.calls)
        raise Fault(Problem.UNMARKED_END if hinted else Problem.BROKEN_STREAM, raw=raw)


def _as_delta(choice: Json) -> Json:
    """A whole message. Its calls are whole too, whatever their labels say."""
    message: Json = choice.get("message") or {}
    calls = [call | {"index": n} for n, call in enumerate(message.get("tool_calls") or [])]
    return message | {"tool_calls": calls}


def _text(content: Any) -> str:
    """Content is text, or a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def _usage(usage: Json) -> Usage:
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    counts = usage.get("prompt_tokens"), usage.get("completion_tokens"), cached
    return Usage(*(count if isinstance(count, int) else 0 for count in counts))


def _add_detail(details: list[Json], piece: Json) -> None:
    """Join the streamed pieces of a block of reasoning; a signature is for the whole block."""
    last = details[-1] if details else {}
    same_block = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if details and same_block and "data" not in piece:
        joined = {k: (last.get(k) or "") + piece[k] for k in ("text", "summary") if piece.get(k)}
        last.update({key: value for key, value in piece.items() if value}, **joined)
    else:
        details.append(dict(piece))


def _redacted(value: Json) -> Json:
    return dict(json.loads(redact(json.dumps(value, ensure_ascii=False))))
