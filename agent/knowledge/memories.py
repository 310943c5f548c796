"""Long-term memory: short facts that every conversation can find."""

import sqlite3
import time
import unicodedata
from dataclasses import dataclass

from agent.knowledge import Report, embedding, keywords, quiet, search
from agent.knowledge.search import Found, Hit
from agent.storage.database import transaction
from agent.text import encodable

MAX_LENGTH = 1000  # characters


class BadMemory(Exception):
    """A text that cannot be kept as a memory. The message says why."""


@dataclass(frozen=True)
class Memory:
    id: int
    text: str
    saved: float
    conversation: str  # the id of the one that it came from, if any
    title: str | None  # of that conversation; None if it no longer exists


def add(text: str, conversation: str = "") -> bool:
    """Keep a fact. False if it was there already."""
    with transaction() as db:
        return _insert(db, text, conversation, time.time())


def edit(id: int, text: str) -> None:
    """Change a memory's words. It gets a new id, so that its old vector goes."""
    with transaction() as db:
        old = db.execute("SELECT conversation, saved FROM memories WHERE id = ?", (id,)).fetchone()
        db.execute("DELETE FROM memories WHERE id = ?", (id,))
        if not _insert(db, text, *(old or ("", time.time()))):
            raise BadMemory("Another memory already says that.")


def delete(id: int) -> None:
    with transaction() as db:
        db.execute("DELETE FROM memories WHERE id = ?", (id,))


def delete_exact(text: str) -> bool:
    """Delete the memory that has these very words. False if none has."""
    with transaction() as db:
        return db.execute("DELETE FROM memories WHERE wording = ?", (_wording(text),)).rowcount > 0


def count(containing: str = "") -> int:
    with transaction() as db:
        query = "SELECT count(*) FROM memories WHERE instr(wording, ?)"
        return int(db.execute(query, (_wording(containing),)).fetchone()[0])


def newest(limit: int, skip: int = 0, containing: str = "") -> list[Memory]:
    with transaction() as db:
        rows = db.execute(
            "SELECT memories.id, text, saved, conversation, title FROM memories "
            "LEFT JOIN conversations ON conversations.id = conversation "
            "WHERE instr(wording, ?) ORDER BY saved DESC, memories.id DESC LIMIT ? OFFSET ?",
            (_wording(containing), limit, skip),
        )
        return [Memory(*row) for row in rows]


def embed(report: Report = quiet) -> str:
    """Make the vectors that are missing. Returns a notice if there is no model to do it."""
    from agent.knowledge import vectors

    model = embedding.load(report, search.PATIENCE)
    vectors.catch_up("memories", model)
    return model.notice


def find(query: str, limit: int = 5, report: Report = quiet) -> Found:
    scores, notice = search.rank("memories", query, report)
    with transaction() as db:
        hits = [
            Hit(text, score)
            for id, score in scores.items()
            for (text,) in db.execute("SELECT text FROM memories WHERE id = ?", (id,))
        ]
    return Found(hits[:limit], notice)


def _insert(db: sqlite3.Connection, text: str, conversation: str, saved: float) -> bool:
    text = _one_line(text)
    if not _wording(text):
        raise BadMemory("A memory cannot be empty.")
    if len(text) > MAX_LENGTH:
        raise BadMemory("A memory holds at most 1,000 characters. Split it into separate facts.")
    row = db.execute(
        "INSERT OR IGNORE INTO memories (text, wording, conversation, saved) VALUES (?, ?, ?, ?)",
        (text, _wording(text), conversation, saved),
    )
    if row.rowcount:
        words = (row.lastrowid, keywords.indexed(text))
        db.execute("INSERT INTO memories_words (rowid, words) VALUES (?, ?)", words)
    return row.rowcount > 0


def _one_line(text: str) -> str:
    return " ".join(encodable(text).replace("\0", " ").split())


def _wording(text: str) -> str:
    """Two texts with the same wording are the same memory."""
    plain = unicodedata.normalize("NFKC", _one_line(text)).casefold()
    return plain.removeprefix("- ").strip(' "“”').rstrip(" .!。")
