"""Saved conversations: one row for each event, written as it happens."""

import re
import sqlite3
import time
import uuid
from collections.abc import Sequence
from functools import partial

from agent.events import Event, Question
from agent.log import Log
from agent.storage.codec import decode, encode
from agent.storage.database import StorageError, transaction

TITLE_LENGTH = 80


def new_id() -> str:
    return uuid.uuid4().hex[:16]


def load(id: str) -> Log:
    """A log that saves what is added to it. An unknown id gives an empty one."""
    with transaction() as db:
        query = "SELECT kind, data FROM events WHERE conversation = ? ORDER BY seq"
        rows = db.execute(query, (id,)).fetchall()
    return Log((decode(kind, data) for kind, data in rows), partial(_append, id), id)


def length(id: str) -> int:
    with transaction() as db:
        query = "SELECT coalesce(max(seq) + 1, 0) FROM events WHERE conversation = ?"
        return int(db.execute(query, (id,)).fetchone()[0])


def create(title: str, events: Sequence[Event]) -> str:
    """Save a whole conversation at once, such as a fork or an import. Returns its id."""
    id = new_id()
    with transaction() as db:
        db.execute("INSERT INTO conversations VALUES (?, ?, ?)", (id, _short(title), time.time()))
        rows = ((id, seq, *encode(event)) for seq, event in enumerate(events))
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
    return id


def recent(limit: int, containing: str = "") -> list[tuple[str, str]]:
    """Ids and titles, latest first."""
    with transaction() as db:
        query = """SELECT id, title FROM conversations
                   WHERE title != '' AND instr(lower(title), lower(?))
                   ORDER BY updated DESC LIMIT ?"""
        return db.execute(query, (containing, limit)).fetchall()


def title(id: str) -> str:
    with transaction() as db:
        row = db.execute("SELECT title FROM conversations WHERE id = ?", (id,)).fetchone()
    return str(row[0]) if row else ""


def rename(id: str, title: str) -> None:
    if title.strip():
        with transaction() as db:
            db.execute("UPDATE conversations SET title = ? WHERE id = ?", (_short(title), id))


def delete(id: str) -> None:
    with transaction() as db:
        db.execute("DELETE FROM conversations WHERE id = ?", (id,))
        db.execute("DELETE FROM preferences WHERE name = 'pinned:' || ?", (id,))


def _append(id: str, seq: int, event: Event) -> None:
    with transaction() as db:
        try:
            if seq == 0:
                db.execute("INSERT INTO conversations VALUES (?, '', ?)", (id, event.at))
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", (id, seq, *encode(event)))
        except sqlite3.IntegrityError as error:
            message = "Another program changed or deleted this conversation, so this run stopped."
            raise StorageError(message) from error
        if isinstance(event, Question):
            query = """UPDATE conversations
                       SET updated = ?, title = coalesce(nullif(title, ''), ?) WHERE id = ?"""
            db.execute(query, (event.at, _short(event.text), id))


def _short(title: str) -> str:
    line = " ".join(title[:1000].split())
    if len(line) > TITLE_LENGTH:  # cut no word: half of a key could never be recognised later
        line = re.sub(r"[!-~]*$", "…", line[: TITLE_LENGTH - 1], count=1)
    return line or "…"
