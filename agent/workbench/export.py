"""A conversation as a JSON file, and back. docs/workbench.md describes the format."""

import json
from collections.abc import Iterable
from typing import Any

import pydantic
from pydantic_core import from_json

from agent.events import Event, Json
from agent.keys import redact
from agent.log import Log
from agent.storage import codec
from agent.workbench.checks import check

FORMAT, VERSION = "glassloop", 1
MAX_BYTES = 50_000_000
MAX_EVENTS = 200_000
MAX_MESSAGES_SENT = 300_000_000  # over all requests, since opening a log rebuilds each one


def dumps(title: str, events: Iterable[Event]) -> str:
    """One event to a line, so that the file can be read and diffed."""
    head = f'"format": "{FORMAT}", "version": {VERSION}, "title": {_json(redact(title))}'
    lines = ",\n".join(_json(_record(event)) for event in events)
    return f'{{{head}, "events": [\n{lines}\n]}}\n'


def loads(data: bytes) -> tuple[str, list[Event]]:
    """The title and the events of an untrusted file. Raises ValueError with the cause."""
    document = _document(data)
    log, messages_sent = Log(), 0
    for number, record in enumerate(document["events"], 1):
        try:
            event = _event(scrub(record))
            check(event, log)
        except ValueError as error:
            raise ValueError(f"Event {number} of this file cannot be used: {error}.") from error
        messages_sent += getattr(event, "kept", 0)
        if messages_sent > MAX_MESSAGES_SENT or number > MAX_EVENTS:
            raise ValueError("This conversation is too long to import.")
        log.add(event)
    if not log.turns:
        raise ValueError("This file holds no question.")
    title = document.get("title")
    named = isinstance(title, str) and title.strip()
    return redact(named or log.turns[0].question.text), log.events


def without_keys(events: Iterable[Event]) -> list[Event]:
    return [_event(_record(event)) for event in events]


def scrub(value: Any) -> Any:
    """A JSON value with keys blanked out. One may have been typed before it was known as a key."""
    if isinstance(value, dict):
        return {name: scrub(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [scrub(inner) for inner in value]
    return redact(value) if isinstance(value, str) else value


def _document(data: bytes) -> Json:
    if len(data) > MAX_BYTES:
        raise ValueError("This file is over 50 MB, which is too large to import.")
    try:
        document = from_json(data.decode(json.detect_encoding(data)))
    except UnicodeError as error:
        raise ValueError("This file is not Unicode text. Save it as UTF-8.") from error
    except ValueError as error:
        raise ValueError(f"This file is not complete, valid JSON: {error}.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("This file is not a conversation exported from Glassloop.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError("This file was written by a newer Glassloop. Upgrade to open it.")
    if version != VERSION or not isinstance(document.get("events"), list):
        raise ValueError("This file has lost its version or its list of events.")
    return document


def _record(event: Event) -> Json:
    kind, fields = codec.encode(event)
    return {"event": kind, **scrub(json.loads(fields))}


def _event(record: Any) -> Event:
    kind = record.get("event") if isinstance(record, dict) else None
    if not isinstance(kind, str) or kind not in codec.KINDS:
        raise ValueError("it is of no known kind")
    try:
        return codec.decode(kind, json.dumps(record, allow_nan=False))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
