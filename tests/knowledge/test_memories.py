import os
import subprocess
import sys
from pathlib import Path

import pytest

from agent.knowledge import embedding, memories
from agent.log import Log
from agent.tool import ToolError, calling_log
from agent.tools.memory import forget, recall, remember
from tests.knowledge.samples import write_model

FACTS = ["My cat is called Mimi.", "我对花生过敏。", "I like the hotel in Lyon."]


def first(query):
    return recall(query).splitlines()[1].removeprefix("- ")


def in_another_program(code):
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", code], cwd=root, check=True)


def test_recall_is_by_meaning_and_keyword_in_both_languages(tiny_model):
    assert [remember(fact) for fact in FACTS] == [f"Remembered: {fact}" for fact in FACTS]
    assert [first(query) for query in ("pet", "allergy", "住哪里")] == FACTS
    assert [first(query) for query in ("mimi", "花生", "Lyon")] == FACTS


def test_what_another_program_remembers_and_forgets_is_seen(tiny_model):
    remember(FACTS[0])
    assert first("pet") == FACTS[0]
    in_another_program(
        f"from agent.tools.memory import *; forget({FACTS[0]!r}); remember('The cat left.')"
    )
    assert recall("pet").splitlines()[1:] == ["- The cat left."]


def test_a_memory_is_kept_once_with_where_it_came_from():
    token = calling_log.set(Log(id="abc"))
    remember("Likes tea.")
    calling_log.reset(token)
    assert remember("likes  TEA").startswith("Already remembered")
    assert [(m.text, m.conversation) for m in memories.newest(5)] == [("Likes tea.", "abc")]


@pytest.mark.parametrize("vague", ["tea", "My sister likes coffee", "likes tea", "pet", "", "%"])
def test_forget_deletes_nothing_on_a_vague_match(tiny_model, vague):
    remember("My sister likes tea.")
    with pytest.raises(ToolError, match=r"(?s)Nothing was deleted.*- My sister likes tea"):
        forget(vague)
    assert memories.count() == 1


def test_forget_deletes_only_the_memory_with_those_words():
    remember("I like C#.")
    remember("I like C++.")
    assert forget("- i like c#").startswith("Forgot")
    assert [memory.text for memory in memories.newest(5)] == ["I like C++."]


def test_an_edit_changes_what_is_found_and_a_bad_one_loses_nothing(tiny_model):
    remember(FACTS[0])
    remember(FACTS[1])
    cat = memories.newest(1, containing="MIMI")[0]
    for bad in ("  ", "x" * 1001, FACTS[1]):
        with pytest.raises(memories.BadMemory):
            memories.edit(cat.id, bad)
    assert first("pet") == FACTS[0]
    memories.edit(cat.id, FACTS[2])
    assert first("lodging") == FACTS[2]
    assert "Mimi" not in recall("Mimi")


def test_a_change_of_model_makes_new_vectors(tiny_model, tmp_path):
    for fact in FACTS:
        remember(fact)
    os.environ["GLASSLOOP_EMBEDDING_MODEL"] = "off"
    assert recall("pet").startswith("No memory matches.\nSearch is by keyword only")
    write_model(tmp_path / "other")
    os.environ["GLASSLOOP_EMBEDDING_MODEL"] = str(tmp_path / "other")
    assert first("pet") == FACTS[0]


def test_importing_the_tools_loads_nothing_heavy():
    in_another_program(
        "import sys, agent.tools.memory, agent.tools.documents, agent.tools.plan\n"
        "assert not {'numpy', 'pypdf', 'docx', 'tokenizers', 'chardet'} & set(sys.modules)"
    )


@pytest.mark.real_model
def test_the_default_model_recalls_across_languages():
    del os.environ["GLASSLOOP_EMBEDDING_MODEL"]
    assert embedding.load().notice == ""
    for fact in FACTS:
        remember(fact)
    assert [first(q) for q in ("宠物叫什么", "Which food must be avoided?", "法国的酒店")] == FACTS
