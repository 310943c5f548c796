import os

import pytest
from playwright.sync_api import expect

from agent.knowledge import library, memories
from agent.storage.database import transaction
from tests.browser.driver import ask, click
from tests.fake_model import says
from tests.knowledge.samples import pdf, write_model

MARKUP = "![x](http://127.0.0.1:9/x.png) :red[a] $5-$10 <b>b</b>"


@pytest.fixture(autouse=True)
def tiny_model(clean_environment, tmp_path):
    write_model(tmp_path / "model")
    os.environ["GLASSLOOP_EMBEDDING_MODEL"] = str(tmp_path / "model")


def test_a_memory_leads_to_its_conversation_and_can_be_edited_and_deleted(model, app):
    model.script(says("Noted."))
    page = app.open()
    ask(page, "I have a cat")
    expect(page.get_by_text("Noted.").last).to_be_visible()
    with transaction() as db:
        [conversation] = db.execute("SELECT id FROM conversations").fetchone()
    memories.add(MARKUP, conversation)

    page = app.open("/knowledge")
    shelf = page.locator(".st-key-memories")
    expect(shelf.get_by_text(MARKUP)).to_be_visible()
    shelf.get_by_role("link", name="From: I have a cat").click()
    expect(page.get_by_text("Noted.").last).to_be_visible()

    page.goto(f"{app.url}/knowledge")
    click(shelf, "Edit")
    shelf.locator("textarea").fill(" ")
    click(shelf, "Save")
    expect(shelf.get_by_text("A memory cannot be empty.")).to_be_visible()
    shelf.locator("textarea").fill("The cat is grey.")
    click(shelf, "Save")
    expect(shelf.get_by_test_id("stText")).to_have_text("The cat is grey.")
    click(shelf, "Delete")
    click(shelf, "Delete for good")
    expect(shelf.get_by_text("No memories yet")).to_be_visible()


def test_thousands_of_memories_come_a_page_at_a_time(app):
    for number in range(3000):
        memories.add(f"Fact {number}.")
    shelf = app.open("/knowledge", locale="zh-CN").locator(".st-key-memories")
    expect(shelf.get_by_test_id("stText")).to_have_count(10)
    shelf.get_by_role("button", name="300").click()
    expect(shelf.get_by_test_id("stText").last).to_have_text("Fact 0.")
    shelf.get_by_label("按文字筛选").fill("fact 123")
    shelf.get_by_label("按文字筛选").press("Enter")
    expect(shelf.get_by_test_id("stText").first).to_have_text("Fact 1239.")


def test_files_are_added_searched_and_deleted_and_a_bad_one_is_explained(app):
    files = {"scan.pdf": pdf([""]), "__rules__.pdf": pdf(["Feed the cat.", "A hotel costs 600."])}
    shelf = app.open("/knowledge").locator(".st-key-documents")
    shelf.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "application/pdf", "buffer": files[name]} for name in files]
    )
    expect(shelf.get_by_text("probably scanned")).to_be_visible()
    expect(shelf.get_by_text("Pages: 2 · Passages: 2")).to_be_visible()
    expect(shelf.get_by_role("progressbar")).to_have_count(0)
    click(shelf, "Dismiss")
    expect(shelf.get_by_text("probably scanned")).to_have_count(0)

    shelf.get_by_label("See what the agent would find").fill("lodging")
    click(shelf, "Search")
    expect(shelf.get_by_text("__rules__.pdf, p. 2 · score 0.50")).to_be_visible()
    click(shelf, "Delete")
    click(shelf, "Delete for good")
    expect(shelf.get_by_text("Pages: 2")).to_have_count(0)
    assert library.documents() == []
