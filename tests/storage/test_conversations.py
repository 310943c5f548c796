import gc
import sqlite3

import pytest

from agent import Chat, registry
from agent.events import Question
from agent.storage import conversations, database
from agent.storage.database import StorageError
from tests.fake_model import calls, says


def test_conversations_are_listed_renamed_found_and_deleted():
    first, second = registry.open_conversation(), registry.open_conversation()
    assert conversations.recent(10) == []
    first.log.add(Question("100% 北京\n天气"))
    second.log.add(Question("Other"))
    conversations.rename(second.log.id, "Renamed")
    second.log.add(Question("More"))
    assert [title for _, title in conversations.recent(10)] == ["Renamed", "100% 北京 天气"]
    assert [id for id, _ in conversations.recent(10, "%")] == [first.log.id]

    registry.delete_conversation(first.log.id)
    assert registry.open_conversation(first.log.id).log.events == []


def test_two_tabs_share_one_conversation_and_memory_is_freed_after():
    conversation = registry.open_conversation()
    id = conversation.log.id
    assert registry.open_conversation(id) is conversation
    del conversation
    gc.collect()
    assert id not in registry._open


def test_what_another_program_added_is_picked_up():
    conversation = registry.open_conversation()
    conversations.load(conversation.log.id).add(Question("From elsewhere"))
    assert (
        registry.open_conversation(conversation.log.id).log.turn.question.text == "From elsewhere"
    )


def test_a_full_disk_stops_the_run_with_a_message_and_it_continues_after(model):
    def limit_pages(count):
        with database.transaction() as db:
            db.execute(f"PRAGMA max_page_count = {count}")

    def fill() -> str:
        """Leaves no room for its own result."""
        limit_pages(1)
        return "x" * 30_000

    model.script(calls(("fill", {})), says("done"))
    chat = Chat([fill])
    with pytest.raises(StorageError, match="disk is full"):
        chat.ask("Go")
    assert conversations.load(chat.log.id).events == chat.log.events
    limit_pages(1_000_000)
    assert chat.resume().answer == "done"


def test_a_database_from_a_newer_release_is_left_alone():
    database.path().parent.mkdir()
    sqlite3.connect(database.path()).execute("PRAGMA user_version = 999").connection.close()
    with pytest.raises(StorageError, match="newer Glassloop"):
        conversations.recent(1)


def test_a_title_never_ends_in_part_of_a_word_which_could_be_a_key():
    id = conversations.create(f"Why does this key fail? {'sk-0123456789' * 6}", [])
    assert conversations.title(id) == "Why does this key fail? …"
