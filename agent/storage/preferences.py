"""The sidebar's choices, kept for the next visit. Never a key."""

import json

from agent.events import Json
from agent.storage.database import transaction


def load() -> Json:
    with transaction() as db:
        rows = db.execute("SELECT name, value FROM preferences").fetchall()
    return {name: json.loads(value) for name, value in rows}


def save(values: Json) -> None:
    with transaction() as db:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        db.executemany("INSERT OR REPLACE INTO preferences VALUES (?, ?)", rows)
