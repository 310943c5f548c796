"""What a released version stored must open, whole, in every later one. Never edit the samples."""

import os
import shutil
from pathlib import Path

from agent.knowledge import library, memories
from agent.storage import conversations, database, preferences
from agent.workbench import export

DATA = Path(__file__).parents[1] / "data"


def test_a_version_1_database_opens_whole():
    os.environ["GLASSLOOP_EMBEDDING_MODEL"] = "off"
    database.path().parent.mkdir()
    shutil.copyfile(DATA / "database_v1.db", database.path())

    [(id, title)] = conversations.recent(10)
    same_run = export.loads((DATA / "export_v1.json").read_bytes())
    assert (title, conversations.load(id).events) == same_run
    assert preferences.load()["max_iterations"] == 7
    assert preferences.pinned(id) == {"protocol": "steps"}
    assert [(m.text, m.conversation) for m in memories.newest(10)] == [
        ("My cat is called 咪咪.", id)
    ]
    assert [hit.text for hit in library.find("gate").hits] == ["The gate code is 4711."]
