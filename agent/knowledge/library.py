"""The stored documents and their passages.

A big file is written and removed in many short transactions, so the chat can save its events in
between. Meanwhile the document has no name, which hides it: search sees all of it or none.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from agent.knowledge import Report, keywords, quiet, search
from agent.knowledge.search import Found, Hit
from agent.storage import database
from agent.storage.database import transaction

BATCH = 200  # passages in one transaction


@dataclass(frozen=True)
class Document:
    id: int
    name: str
    digest: str
    pages: int
    passages: int
    added: float


def documents() -> list[Document]:
    """Newest first."""
    with transaction() as db:
        rows = db.execute(
            "SELECT id, name, digest, pages, passages, added FROM documents "
            "WHERE name IS NOT NULL ORDER BY id DESC"
        )
        return [Document(*row) for row in rows]


def store(
    name: str, digest: str, pages: int, passages: list[tuple[int, str]], report: Report = quiet
) -> None:
    """Save a document's (page, text) pairs, in place of any document with the same name."""
    with _changing():
        with transaction() as db:
            document = db.execute(
                "INSERT INTO documents (digest, pages, passages, added) VALUES (?, ?, ?, ?)",
                (digest, pages, len(passages), time.time()),
            ).lastrowid
        for start in range(0, len(passages), BATCH):
            report("index", start / len(passages))
            _write(document, passages[start : start + BATCH])
        with transaction() as db:
            db.execute("UPDATE documents SET name = NULL WHERE name = ?", (name,))
            db.execute("UPDATE documents SET name = ? WHERE id = ?", (name, document))


def delete(name: str) -> None:
    with _changing(), transaction() as db:
        db.execute("UPDATE documents SET name = NULL WHERE name = ?", (name,))


def first_passage(name: str) -> int:
    with transaction() as db:
        [id] = db.execute(
            "SELECT min(id) FROM passages "
            "WHERE document = (SELECT id FROM documents WHERE name = ?)",
            (name,),
        ).fetchone()
    return id or 0


def find(query: str, limit: int = 4, report: Report = quiet) -> Found:
    scores, notice = search.rank("passages", query, report, frozenset(_hidden()))
    with transaction() as db:
        hits = [
            Hit(text, score, f"{name}, p. {page}" if page else name)
            for id, score in scores.items()
            for text, name, page in db.execute(
                "SELECT text, name, page FROM passages JOIN documents ON documents.id = document "
                "WHERE passages.id = ? AND name IS NOT NULL",
                (id,),
            )
        ]
    return Found(hits[:limit], notice)


def _write(document: int | None, passages: list[tuple[int, str]]) -> None:
    words = [keywords.indexed(text) for _, text in passages]
    with _taking_turns() as db:
        for (page, text), indexed in zip(passages, words, strict=True):
            id = db.execute(
                "INSERT INTO passages (document, page, text) VALUES (?, ?, ?)",
                (document, page, text),
            ).lastrowid
            db.execute("INSERT INTO passages_words (rowid, words) VALUES (?, ?)", (id, indexed))


def _hidden() -> list[int]:
    with transaction() as db:
        rows = db.execute(
            "SELECT id FROM passages "
            "WHERE document IN (SELECT id FROM documents WHERE name IS NULL)"
        )
        return [id for (id,) in rows]


@contextmanager
def _taking_turns() -> Iterator[sqlite3.Connection]:
    """A transaction, then a pause as long. SQLite has no queue, so others need a gap to get in."""
    start = time.monotonic()
    with transaction() as db:
        yield db
    time.sleep(time.monotonic() - start)


@contextmanager
def _changing() -> Iterator[None]:
    """One change at a time, among all programs. So after it, whatever is hidden can go."""
    from filelock import FileLock

    with transaction():  # makes the folder, or says why it cannot
        lock = FileLock(database.path().with_name("documents.lock"))
    with lock:
        yield
        hidden = _hidden()
        for start in range(0, len(hidden), BATCH):
            with _taking_turns() as db:
                ids = [(id,) for id in hidden[start : start + BATCH]]
                db.executemany("DELETE FROM passages WHERE id = ?", ids)
        with transaction() as db:
            db.execute("DELETE FROM documents WHERE name IS NULL")
