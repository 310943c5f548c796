"""Search by meaning. Vectors are stored in SQLite, and compared all at once in memory."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from agent.knowledge import Report, Shelf, quiet
from agent.knowledge.embedding import Model
from agent.knowledge.encoder import Encoder
from agent.storage import database
from agent.storage.database import StorageError, transaction

BATCH = 16


@dataclass
class Matrix:
    """A copy of a shelf's vectors, up to the one numbered `seq`."""

    seq: int = 0
    ids: list[int] = field(default_factory=list)
    values: bytearray = field(default_factory=bytearray)  # grows without being copied each time


_matrices: dict[tuple[Path, Shelf, str], Matrix] = {}
_comparing = threading.Lock()
_filling = {"memories": threading.Lock(), "passages": threading.Lock()}


def best(shelf: Shelf, model: Model, query: str, limit: int) -> list[int]:
    """The ids of the texts that are nearest to the query in meaning, nearest first."""
    if not model.encoder:
        return []
    [wanted] = model.encoder.encode([query])
    with _comparing:
        matrix = _current(shelf, model.name)
        cosines = np.frombuffer(matrix.values, "<f4").reshape(-1, len(wanted)) @ wanted
        return [matrix.ids[row] for row in np.argsort(-cosines)[:limit]]


def missing(shelf: Shelf, model: str, first_id: int = 0) -> int:
    """How many texts have no vector from this model."""
    with transaction() as db:
        [count] = db.execute(
            # SQLite counts a whole table much faster than most of one.
            f"SELECT (SELECT count(*) FROM {shelf}) "
            f"- (SELECT count(*) FROM {shelf} WHERE id < :first) - count(*) "
            f"FROM {shelf}_vectors WHERE model = :model AND id >= :first",
            {"first": first_id, "model": model},
        ).fetchone()
    return int(count)


def fill(shelf: Shelf, model: Model, report: Report = quiet, first_id: int = 0) -> None:
    """Give a vector to each text from `first_id` on that has none."""
    total = left = missing(shelf, model.name, first_id)
    while left and model.encoder:
        report("embed", max(0, 1 - left / total))
        # Whoever holds the lock does the newest texts, so a small file never waits for a big one.
        if _filling[shelf].acquire(timeout=0.2):
            try:
                _fill_newest(shelf, model.name, model.encoder)
            finally:
                _filling[shelf].release()
        left = missing(shelf, model.name, first_id)


def catch_up(shelf: Shelf, model: Model) -> int:
    """Make a few missing vectors now, or many in the background. Returns how many are left."""
    left = missing(shelf, model.name)
    if model.encoder and 0 < left <= 2 * BATCH:
        fill(shelf, model)
        return 0
    if left and not _filling[shelf].locked():
        threading.Thread(target=_fill_later, args=(shelf, model), daemon=True).start()
    return left


def _fill_later(shelf: Shelf, model: Model) -> None:
    model.thread.join()
    with suppress(StorageError):  # the next search tries again
        fill(shelf, model)


def _fill_newest(shelf: Shelf, name: str, encoder: Encoder) -> None:
    with transaction() as db:
        rows = db.execute(
            f"SELECT id, text FROM {shelf} AS item WHERE NOT EXISTS "
            f"(SELECT 1 FROM {shelf}_vectors WHERE id = item.id AND model = ?) "
            "ORDER BY id DESC LIMIT ?",
            (name, BATCH),
        ).fetchall()
    if not rows:
        return
    vectors = encoder.encode([text for _, text in rows])
    with transaction() as db:
        db.executemany(  # a text that was deleted meanwhile selects nothing
            f"INSERT OR REPLACE INTO {shelf}_vectors (id, model, vector) "
            f"SELECT id, ?, ? FROM {shelf} WHERE id = ?",
            [
                (name, vector.astype("<f4").tobytes(), id)
                for (id, _), vector in zip(rows, vectors, strict=True)
            ],
        )


def _current(shelf: Shelf, model: str) -> Matrix:
    """The copy in memory, brought up to date with what any program has written since."""
    key = (database.path(), shelf, model)
    matrix = _matrices.setdefault(key, Matrix())
    table = f"{shelf}_vectors"
    with transaction() as db:
        [kept] = db.execute(
            f"SELECT count(*) FROM {table} WHERE model = ? AND seq <= ?", (model, matrix.seq)
        ).fetchone()
        if kept != len(matrix.ids):  # some were deleted
            matrix = _matrices[key] = Matrix()
        for seq, id, vector in db.execute(
            f"SELECT seq, id, vector FROM {table} NOT INDEXED "  # go by seq, and not by model
            "WHERE model = ? AND seq > ? ORDER BY seq",
            (model, matrix.seq),
        ):
            matrix.seq = seq
            matrix.ids.append(id)
            matrix.values += vector
    return matrix
