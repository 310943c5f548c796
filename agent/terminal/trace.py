"""Printing a run as it happens."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from agent import protocols
from agent.chat import Chat
from agent.events import Event, File, Reply, Result, Retry, Trimmed
from agent.log import Draft, Log, Progress
from agent.protocols.parsing import to_json
from agent.storage import database
from agent.text import short
from agent.turn import Iteration

# Escape codes in a model's or a tool's text could rewrite the screen, an approval prompt included.
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str, file: TextIO, end: str = "\n") -> None:
    print(
        CONTROL_CHARACTERS.sub("\ufffd", text.replace("\r\n", "\n")), end=end, file=file, flush=True
    )


def follow(chat: Chat, file: TextIO, stream_answer: bool) -> None:
    """Print the run that has just started, until it ends. Ctrl+C stops it."""
    log, seen = chat.log, chat.conversation.started_at
    streamed = progress = ""
    while True:
        try:
            running, version, live = chat.conversation.running, log.version, log.live
            count = len(log.events)  # read after `running`, so that a run's last events are in it
            for position in range(seen, count):
                _print_event(position, log, file, streamed if stream_answer else None)
                streamed = ""
            seen = count
            if not running:
                return
            if isinstance(live, Draft) and stream_answer and live is log.live:
                streamed = _print_more(protocols.choose(log).preview(live).text, streamed, file)
            elif isinstance(live, Progress):
                progress = print_progress(live, progress)
            log.wait(version, 0.2)
        except KeyboardInterrupt:
            chat.conversation.stop()


def _print_event(position: int, log: Log, file: TextIO, streamed: str | None) -> None:
    """`streamed` is what has been printed of the reply, or None if answers are not printed here."""
    event = log.events[position]
    answer = event.answer if isinstance(event, Reply) and streamed is not None else None
    if streamed and answer and answer.startswith(streamed):
        say(answer.removeprefix(streamed), file)
        answer = None
    elif streamed:
        say("", file)
    begun = [iteration for iteration in log.turn.iterations if iteration.position < position]
    for line in _lines(event, begun[-1] if begun else None):
        number = len(begun) if isinstance(event, Reply | Result) else " "
        say(f"  {number}  {line}", file)
    if answer:
        say(answer, file)


def _lines(event: Event, iteration: Iteration | None) -> Iterator[str]:
    match event:
        case Trimmed():
            yield f"note: the model no longer sees the first {event.first_turn} turns."
        case Retry():
            wait = f" in {event.wait:g} s" if event.wait else ""
            yield f"note: {event.note.text} Asking again{wait}. {short(event.note.detail)}"
        case Reply():
            yield from (f"note: {note.text}" for note in (*event.raw.notes, *event.notes))
            yield from (
                f"thought: {short(text)}" for text in (event.reasoning, event.words) if text
            )
            yield from (f"{step.kind}: {short(step.content)}" for step in event.steps)
            yield from (
                f"call: {call.name}({short(to_json(call.arguments))})" for call in event.calls
            )
        case Result() if iteration:
            name = next(call.name for call in iteration.calls if call.id == event.call_id)
            yield f"{name} -> {short(event.text)}  ({event.seconds:.1f} s)"
            yield from (f"source: {source.title} {source.url}" for source in event.sources)
            yield from (f"saved: {_save(file, event)}" for file in event.files)


def _print_more(text: str, printed: str, file: TextIO) -> str:
    if not text.startswith(printed):
        return printed
    say(text.removeprefix(printed), file, end="")
    return text


def print_progress(progress: Progress, last: str) -> str:
    line = f"  {progress.stage}: {int(progress.fraction * 20) * 5}%"
    if line != last:
        say(line, sys.stderr)
    return line


def _save(file: File, result: Result) -> Path:
    folder = database.path().parent / "downloads" / f"{result.at:.6f}"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / Path(file.name).name
    path.write_bytes(file.text.encode())
    return path
