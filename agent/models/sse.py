"""From a response's bytes to its server-sent events."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain

from agent.faults import Fault, Problem

MAX_EVENT_BYTES = 16_000_000
PAUSE = "pause", ""  # all that has arrived so far has been read
NOT_A_STREAM = "not a stream"


def read_events(pieces: Iterable[bytes]) -> Iterator[tuple[str, str]]:
    """Each event's name and data. A body with no event in it comes whole, at the end."""
    name, is_stream, waiting = "", False, 0
    data: list[str] = []
    other: list[str] = []
    for size, lines in _lines(pieces):
        waiting += size
        for line in lines:
            field, _, value = line.partition(":")
            # A blank line ends an event, but some servers leave it out between two chunks.
            if data and (not line or (data[-1].endswith("}") and value.lstrip()[:1] in "{[")):
                yield name, "\n".join(data)
                name, data, is_stream, waiting = "", [], True, 0
            if field in ("data", "error"):
                data.append(value.strip())
                name = "error" if field == "error" else name
            elif field == "event":
                name = value.strip()
            elif not is_stream and field not in ("", "id", "retry"):
                other.append(line)
        if waiting > MAX_EVENT_BYTES:
            raise Fault(Problem.ENDLESS)
        yield PAUSE
    if other and not is_stream:
        yield NOT_A_STREAM, "\n".join(other)


def _lines(pieces: Iterable[bytes]) -> Iterator[tuple[int, list[str]]]:
    """For each piece, its size and the lines that it completes."""
    rest = bytearray()
    for piece in chain(pieces, [b"\n\n"]):  # the last event counts even if it was not closed
        head, newline, tail = piece.rpartition(b"\n")
        # Split as bytes: text would also split at U+2028, which JSON allows inside a string.
        lines = (rest + head + newline).splitlines() if newline else []
        if newline:
            rest.clear()
        rest += tail
        yield len(piece), [line.removeprefix(BOM_UTF8).decode(errors="replace") for line in lines]
