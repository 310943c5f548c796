"""Events to JSON and back, for the database and for exports."""

import json
import typing
from functools import cache

import pydantic

from agent.events import Event

KINDS: dict[str, type[Event]] = {kind.__name__: kind for kind in typing.get_args(Event)}
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=vars)


def encode(event: Event) -> tuple[str, str]:
    """The event's kind, and its fields as JSON."""
    return type(event).__name__, _ENCODER.encode(event)


def decode(kind: str, data: str) -> Event:
    """Checks every field's type. Raises KeyError or ValueError."""
    return _adapter(kind).validate_json(data)


@cache
def _adapter(kind: str) -> pydantic.TypeAdapter[Event]:
    return pydantic.TypeAdapter(KINDS[kind])
