import random
import threading
import time

import pytest

from agent.attachments import with_files
from agent.events import Question, Source
from agent.knowledge import documents, embedding, library, reading, vectors
from agent.log import Log
from agent.storage.database import transaction
from agent.tool import calling_log
from agent.tools.documents import search_documents
from tests.knowledge.samples import pdf, write_model

LONG = "\n\n".join(f"Paragraph {n}. " + "Filler words. " * 30 for n in range(450)).encode()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def finished_jobs():
    wait_for(lambda: all(job.done for job in documents.jobs()))
    return documents.jobs()


def rows_left():
    tables = ("documents", "passages", "passages_words", "passages_vectors")
    with transaction() as db:
        return [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]


def test_a_passage_comes_with_its_file_page_and_score(tiny_model):
    stages = set()
    data = pdf(["Feed the cat daily.", "", "A hotel may cost 600."])
    added = documents.add("rules.pdf", data, lambda stage, fraction: stages.add(stage))
    assert (added.pages, added.passages) == (3, 2)
    assert added.warning == "Pages with no text, perhaps scanned, were left out: 2."
    assert stages >= {"read", "index", "embed"}
    found = search_documents("hotel cost")
    assert found.text.startswith("[rules.pdf, p. 3]\nA hotel may cost 600.")
    assert found.sources[0] == Source("rules.pdf, p. 3", score=1.0)
    assert search_documents("pet").sources[0].title == "rules.pdf, p. 1"


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.html", "<script>draw()</script>"), ("a.txt", " \n"), ("a.txt", "\ufeff\ufeff")],
)
def test_a_file_with_no_text_is_refused(name, text):
    with pytest.raises(documents.DocumentError, match=f"^{name} was not added: it has no text"):
        documents.add(name, text.encode())
    assert library.documents() == []


@pytest.mark.parametrize("query", ["北京", "猫", "python", "报销", "ＺＸ-41", "Zoe's runs"])
def test_keywords_are_found_in_chinese_and_english(query):
    documents.add("a.txt", "我在北京用Python养猫，可以报\n销。ZX-41. Zoë is running.".encode())
    documents.add("b.txt", "南京的销售 ZX and 41".encode())
    assert [source.title for source in search_documents(query).sources] == ["a.txt"]


def test_no_query_is_taken_for_search_syntax(tiny_model):
    documents.add("a.txt", b"The needle")
    chance = random.Random(0)
    parts = [*"\"'*^():-+{}\0\ud800 _北", " NEAR ", " AND ", " OR ", "words:", "c++"]
    for _ in range(200):
        assert search_documents("".join(chance.choices(parts, k=6)) + " needle").sources


def test_adding_again_replaces_and_deleting_removes(tiny_model):
    documents.add("a.txt", b"The cat is old.")
    assert "old" in search_documents("pet").text
    assert documents.add("a.txt", b"The cat is old.").warning == ""
    assert "replaced" in documents.add("a.txt", b"The cat is new.").warning
    assert search_documents("pet").text == "[a.txt]\nThe cat is new."
    library.delete("a.txt")
    assert "no documents" in search_documents("cat").text
    assert rows_left() == [0, 0, 0, 0]


def test_an_interrupted_replacement_leaves_the_old_file_whole():
    def interrupt(stage, fraction):
        if stage == "index" and fraction:
            raise KeyboardInterrupt

    documents.add("a.txt", b"Old filler, in a sentence that is much less about it.")
    with pytest.raises(KeyboardInterrupt):
        documents.add("a.txt", LONG, interrupt)
    assert [hit.text[:10] for hit in library.find("filler").hits] == ["Old filler"]
    documents.add("b.txt", b"Another")
    assert rows_left() == [2, 2, 2, 0]


def test_the_database_can_be_written_while_a_file_is_indexed():
    def write(stage, fraction):
        with transaction() as db:
            db.execute("INSERT OR REPLACE INTO preferences VALUES (?, '')", (f"{stage}{fraction}",))
        written.append(stage)

    written = []
    documents.add("a.txt", LONG, write)
    assert written.count("index") > 1


def test_without_the_model_search_says_so_and_vectors_come_later(model_folder, monkeypatch):
    assert "keyword only" in documents.add("a.txt", b"A hotel.\n\n" + LONG).warning
    found = search_documents("hotel")
    assert found.sources
    assert "keyword only" in found.text
    write_model(model_folder)
    monkeypatch.setattr(embedding, "RETRY_SECONDS", 0)
    wait_for(lambda: not library.find("lodging").notice)
    assert vectors.missing("passages", embedding.model_name()) == 0
    assert library.find("lodging").hits[0].text.startswith("A hotel.")


def test_a_question_waits_for_its_attachment_but_not_for_the_vectors(tiny_model, monkeypatch):
    asked, answered = threading.Event(), threading.Event()
    read, embed = reading.read, documents._embed
    monkeypatch.setattr(reading, "read", lambda *given: asked.wait() and read(*given))
    monkeypatch.setattr(documents, "_embed", lambda *given: answered.wait() and embed(*given))
    documents.add_in_background("a.txt", LONG + b"\n\nThe code is 4821.")
    assert documents.wait_until_readable(0) == ["a.txt"]
    threading.Timer(0.05, asked.set).start()
    assert "4821" in search_documents("code").text
    answered.set()
    assert [job.error for job in finished_jobs()] == [""]


def test_a_bad_attachment_is_explained_and_the_others_go_in():
    documents.add_in_background("scan.pdf", pdf([""]))
    documents.add_in_background("a.txt", LONG)
    documents.add_in_background("a.txt", b"The later filler wins.")
    token = calling_log.set(Log([Question(with_files("What wins?", ["a.txt", "scan.pdf"]))]))
    text = search_documents("filler").text
    calling_log.reset(token)
    assert text.startswith("[a.txt]\nThe later filler wins.\n\nscan.pdf was not added")
    assert [bool(job.error) for job in finished_jobs()] == [True, False, False]


def test_namesakes_get_names_of_their_own():
    paths = ["x/2025/notes.md", "x/2026/notes.md", "x/other.md", "a.txt", "a.txt"]
    names = ["2025/notes.md", "2026/notes.md", "other.md", "a.txt", "a (2).txt"]
    assert documents.distinct_names(paths) == names


def test_one_of_two_namesakes_replaces_itself_when_it_is_added_again():
    for name in documents.distinct_names(["2025/notes.md", "2026/notes.md"]):
        documents.add(name, b"Notes")
    assert documents.distinct_names(["2026/notes.md"]) == ["2026/notes.md"]
