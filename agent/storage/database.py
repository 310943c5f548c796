"""Opening the database, and bringing an older one up to date."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

VERSION = 1  # each version has a schema_N.sql, which upgrades the one before it

_idle: dict[Path, list[sqlite3.Connection]] = {}
_opening = threading.Lock()


class StorageError(Exception):
    """The database cannot be read or written. The message says why, for the user."""


def path() -> Path:
    return _path(os.environ.get("GLASSLOOP_HOME", ""))


@cache
def _path(home: str) -> Path:
    folder = Path(home).expanduser() if home else platformdirs.user_data_path("glassloop", False)
    return folder.absolute() / "glassloop.db"


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """A connection for this thread alone. All that the block writes is saved, or none of it."""
    file = path()
    try:
        with _opening:
            idle = _idle.setdefault(file, [])
            db = idle.pop() if idle else _connect(file)
        try:
            with db:
                yield db
        finally:
            idle.append(db)
    except (sqlite3.Error, OSError) as error:
        raise StorageError(
            f"Glassloop cannot use its database, {file}: {error}. Check that the disk has room "
            "and the folder can be written to, or set GLASSLOOP_HOME to another folder."
        ) from error


def _connect(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    db = sqlite3.connect(file, timeout=10, check_same_thread=False)
    if _version(db) != VERSION:
        _migrate(db, file)
    # With a write-ahead log, NORMAL survives a killed process and does not wait for the disk.
    db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
    return db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection, file: Path) -> None:
    from filelock import FileLock

    with FileLock(file.with_suffix(".lock")):  # two programs may start at the same moment
        if _version(db) > VERSION:
            raise StorageError(f"{file} was written by a newer Glassloop. Upgrade to open it.")
        db.execute("PRAGMA journal_mode = WAL")
        for version in range(_version(db) + 1, VERSION + 1):
            script = Path(__file__).with_name(f"schema_{version}.sql").read_text("utf-8")
            db.executescript(f"BEGIN; {script}; PRAGMA user_version = {version}; COMMIT")
