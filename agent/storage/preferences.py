"""The sidebar's choices, kept for the next visit. Never a key."""

import json

from agent.events import Json
from agent.storage.database import transaction


def load() -> Json:
    with transaction() as db:
        query = "SELECT name, value FROM preferences WHERE name NOT LIKE 'pinned:%'"
        return {name: json.loads(value) for name, value in db.execute(query)}


def pinned(conversation: str) -> Json:
    """The choices that a fork changed. They hold in that conversation alone."""
    with transaction() as db:
        query = "SELECT value FROM preferences WHERE name = 'pinned:' || ?"
        row = db.execute(query, (conversation,)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def pin(conversation: str, values: Json) -> None:
    save({f"pinned:{conversation}": values})


def save(values: Json) -> None:
    with transaction() as db:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        db.executemany("INSERT OR REPLACE INTO preferences VALUES (?, ?)", rows)
