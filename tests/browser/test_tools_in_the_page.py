"""Approval, downloads, tool files, MCP, attachments and plans, in the browser."""

import json
import os
import sys
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from agent import Chat, tool_file
from tests.browser.driver import ask, click, free_port, go_to, sidebar
from tests.fake_model import calls, says

MAIL = {"to": "ann@example.com", "subject": "Hi", "body": "Hello **Ann**"}
NOTE_TOOL = '''
from agent.tool import needs_approval

@needs_approval
def note(text: str, tag: str | None = None) -> str:
    """Take a note."""
    return repr((text, tag))
'''


@pytest.fixture
def inbox():
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(envelope.rcpt_tos)
            return "250 OK"

    inbox = Inbox()
    server = Controller(inbox, hostname="127.0.0.1", port=free_port())
    server.start()
    os.environ.update(SMTP_HOST="127.0.0.1", SMTP_PORT=str(server.port), SMTP_FROM="me@example.com")
    yield inbox
    server.stop()


def switch_on(page, *names):
    sidebar(page).get_by_text("More tools").click()
    for name in names:
        toggle = sidebar(page).get_by_role("switch", name=name.replace("_", r"\_"), exact=True)
        toggle.press("Space")  # a click can miss while the group is still unfolding
        expect(toggle).to_be_checked()


def test_a_mail_waits_through_a_restart_and_is_sent_once(app, model, inbox):
    model.script(calls(("send_email", MAIL)), says("Sent."))
    page = app.open()
    switch_on(page, "send_email")
    ask(page, "Write to Ann")
    expect(page.locator(".st-key-approval")).to_contain_text("Hello **Ann**")
    app.kill()
    first, second = app.open(page.url), app.open(f"{page.url}&approve=true")
    expect(second.locator(".st-key-approval")).to_be_visible()
    assert inbox == []
    first.get_by_role("button", name="Approve", exact=True).dblclick()
    expect(first.locator(".gl-answer")).to_have_text("Sent.")
    click(second, "Approve")
    expect(second.locator(".gl-answer")).to_have_text("Sent.")
    assert inbox == [["ann@example.com"]]


def test_a_call_can_be_denied_edited_and_allowed_from_then_on(app, model, inbox):
    later = MAIL | {"to": "cy@example.com"}
    model.script(
        *(calls(("send_email", mail)) for mail in (MAIL, MAIL | {"subject": "Two"}, later))
    )
    model.script(says("Done."))
    page = app.open()
    switch_on(page, "send_email")
    ask(page, "Write")
    click(page, "Deny")
    page.get_by_label("Reason, for the model").fill("Too short")
    click(page, "Deny the call")
    expect(page.locator(".st-key-approval")).to_contain_text("Two")
    assert "Too short" in model.requests[1]["messages"][-1]["content"]
    page.get_by_text("Allow for this conversation").click()
    click(page, "Edit")
    page.get_by_role("textbox", name="to", exact=True).fill("bob@example.com")
    click(page, "Approve with changes")
    expect(page.locator(".gl-answer")).to_have_text("Done.")
    assert inbox == [["bob@example.com"], ["cy@example.com"]]


def test_without_smtp_settings_the_toggle_says_so_and_a_draft_downloads(app, model):
    model.script(calls(("send_email", MAIL)), says("Drafted."))
    page = app.open()
    switch_on(page, "send_email")
    expect(sidebar(page).get_by_text("SMTP_HOST")).to_be_visible()
    ask(page, "Write")
    click(page, "Approve")
    with page.expect_download() as download:
        click(page, ".eml")
    assert b"ann@example.com" in Path(download.value.path()).read_bytes()


def test_a_tool_file_is_followed_as_it_changes_and_can_be_called_by_hand(app, model, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def double(n: int) -> int:\n    return n * 2\n")
    os.environ["GLASSLOOP_TOOL_FILE"] = str(file)
    page = app.open()
    expect(sidebar(page).get_by_role("alert")).to_contain_text("line 1")
    file.write_text('def double(n: int) -> int:\n    """Double it."""\n    return n * 2\n')
    go_to(page, "Tools")
    expect(sidebar(page).get_by_role("switch", name="double")).to_be_checked()
    page.get_by_role("combobox", name="Tool").fill("double")
    page.get_by_role("option", name="double").click()
    expect(page.get_by_text('"description": "Double it."')).to_be_visible()
    page.get_by_role("textbox", name="n", exact=True).fill("21")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".gl-part .gl-code")).to_have_text("42")


def test_mcp_tools_join_the_toggles_and_a_dead_server_shows_its_state(app, model, tmp_path):
    servers = {
        "clock": {"command": sys.executable, "args": ["-m", "mcp_server_time"]},
        "gone": {"command": "no-such-program"},
    }
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    os.environ["GLASSLOOP_MCP_CONFIG"] = str(tmp_path / "mcp.json")
    model.script(calls(("clock__get_current_time", {"timezone": "Asia/Tokyo"})), says("Told."))
    page = app.open()
    expect(sidebar(page).get_by_text("gone (MCP) is down")).to_be_visible(timeout=60_000)
    sidebar(page).locator("summary", has_text="clock (MCP)").click(timeout=60_000)
    sidebar(page).get_by_text("clock__get_current_time").click()
    ask(page, "Time?")
    click(page, "Approve")
    expect(page.locator(".gl-answer")).to_have_text("Told.")
    assert "+09:00" in model.requests[1]["messages"][-1]["content"]


def test_an_attachment_is_searched_and_cited_and_a_plan_is_ticked_off(app, model, tmp_path):
    os.environ.update(HF_HUB_OFFLINE="1", XDG_CACHE_HOME=str(tmp_path / "cache"))
    plan = ["Look it up", "Answer"]
    model.script(
        calls(("plan", {"steps": plan})),
        calls(("search_documents", {"query": "gate code"}), ("plan", {"steps": plan, "done": 1})),
        says("It is 4711."),
    )
    page = app.open()
    switch_on(page, "plan")
    files = {"house.txt": "The gate code is 4711.".encode("utf-16"), "bad.pdf": b"not a pdf"}
    page.locator("input[type=file]").last.set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_test_id("stChatInputTextArea").fill("What is the gate code?")
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    page.get_by_test_id("stChatInputSubmitButton").click()
    expect(page.locator(".gl-sources")).to_contain_text("house.txt")
    expect(page.locator(".gl-plan li")).to_have_text(["☑ Look it up", "☐ Answer"])
    expect(page.get_by_role("alert").get_by_text("bad.pdf was not added")).to_be_visible()
    assert model.requests[0]["messages"][-1]["content"].endswith("Attached: house.txt, bad.pdf")
    assert "4711" in model.requests[2]["messages"][-2]["content"]


def send_a_file_alone(page):
    expect(page.get_by_test_id("stChatInputTextArea")).to_be_enabled()
    file = {"name": "house.txt", "mimeType": "text/plain", "buffer": b"The gate code is 4711."}
    page.locator("input[type=file]").last.set_input_files(file)
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    page.get_by_test_id("stChatInputSubmitButton").click()
    expect(page.get_by_text("With your next question: house.txt")).to_be_visible()


def test_a_file_sent_alone_goes_with_the_next_question(app, model, tmp_path):
    os.environ.update(HF_HUB_OFFLINE="1", XDG_CACHE_HOME=str(tmp_path / "cache"))
    model.script(says("Seen."))
    page = app.open()
    send_a_file_alone(page)
    ask(page, "What is the code?")
    expect(page.locator(".gl-answer")).to_have_text("Seen.")
    assert model.requests[0]["messages"][-1]["content"].endswith("Attached: house.txt")
    expect(page.get_by_text("With your next question")).to_have_count(0)


def test_a_file_sent_alone_stays_out_of_another_conversation(app, model, tmp_path):
    os.environ.update(HF_HUB_OFFLINE="1", XDG_CACHE_HOME=str(tmp_path / "cache"))
    model.script(says("Hello."))
    page = app.open()
    send_a_file_alone(page)
    click(page, "New chat")
    expect(page.get_by_text("With your next question")).to_have_count(0)
    ask(page, "Hi")
    expect(page.locator(".gl-answer")).to_have_text("Hello.")
    assert model.requests[0]["messages"][-1]["content"] == "Hi"


def test_a_call_from_the_terminal_can_be_approved_though_its_tool_is_off(app, model, inbox):
    model.script(calls(("send_email", MAIL)), says("Sent."))
    chat = Chat(["send_email"])
    chat.ask("Write")
    page = app.open(f"/?c={chat.log.id}")
    click(page, "to review its call")
    click(page, "Approve")
    expect(page.locator(".gl-answer")).to_have_text("Sent.")
    assert inbox == [["ann@example.com"]]


def test_a_waiting_call_asks_for_its_tool_file_and_an_edit_keeps_the_rest(app, model, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(NOTE_TOOL)
    model.script(calls(("note", {"text": "old", "tag": None})), says("Noted."))
    chat = Chat(tool_file.load(str(file))[0])
    chat.ask("Note it")
    page = app.open(f"/?c={chat.log.id}")
    expect(
        page.get_by_text("lacks the tool note. To review the call, add its file")
    ).to_be_visible()
    sidebar(page).get_by_text("More settings").click()
    sidebar(page).get_by_role("textbox", name="Tool file").fill(str(file))
    page.keyboard.press("Enter")
    click(page, "Edit")
    page.get_by_role("textbox", name="text", exact=True).fill("123")
    click(page, "Approve with changes")
    expect(page.locator(".gl-answer")).to_have_text("Noted.")
    assert model.requests[1]["messages"][-1]["content"].startswith("('123', None)")
