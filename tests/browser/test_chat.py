"""The chat page, as a user meets it."""

import os
import re
import sys
import threading
from pathlib import Path

from playwright.sync_api import expect

from agent import Chat
from agent.storage import preferences
from tests.browser.driver import ROOT, ask, click, free_port, go_to, sidebar
from tests.fake_model import KEY, calls, fails, says, steps


def held(*pieces):
    """A reply that stops after its first piece until the event is set."""
    hold = threading.Event()
    first, *rest = ({"content": piece} for piece in pieces)
    return hold, {"stream": [first, hold, *rest], "finish": "stop"}


def answer(page):
    return page.locator(".gl-answer").last


def test_native_calls_show_as_panels_and_failures_as_failures(app, model):
    model.script(
        calls(("get_weather", {"city": "北京"})),
        calls(("calculate", {"expression": "1/0"})),
        says("It is 5 °C."),
    )
    page = app.open()
    sidebar(page).get_by_text("Sample weather").click()
    ask(page, "Weather?")
    expect(answer(page)).to_have_text("It is 5 °C.")
    panels = page.locator(".gl-panel")
    expect(panels.nth(0).locator("summary")).to_contain_text('get_weather("北京")')
    expect(panels.nth(0).locator("summary")).to_contain_text("sample")
    expect(page.locator(".gl-failed")).to_have_count(1)
    expect(panels.nth(0).get_by_text("observation")).to_be_hidden()
    panels.nth(0).locator("summary").click()
    expect(panels.nth(0).get_by_text('{"city": "北京"}')).to_be_visible()


def test_steps_are_labelled_and_output_streams(app, model):
    hold, output = held(
        '{"step":"ANALYZE","content":"Good."}{"step":"OUTPUT","content":"It is', ' 4."}'
    )
    first = steps(("START", "A sum."), ("THINK", "Use it."), ("TOOL", "calculate", "2+2"))
    model.script(first, output)
    page = app.open()
    sidebar(page).get_by_text("More settings").click()
    sidebar(page).get_by_text("steps", exact=True).click()
    ask(page, "2+2?")
    expect(page.locator(".gl-draft")).to_have_text("It is")
    page.locator(".gl-panel summary").first.click()
    hold.set()
    expect(answer(page)).to_have_text("It is 4.")
    expect(page.locator(".gl-panel").first).to_have_attribute("open", "")
    labels = ["START", "THINK", "TOOL", "OBSERVE", "ANALYZE", "OUTPUT"]
    expect(page.locator(".gl-part .gl-tag")).to_have_text(labels)


def test_a_run_outlives_a_click_a_page_switch_a_reload_and_a_second_tab(app, model):
    hold, reply = held("First half", " and second.")
    model.script(reply)
    page = app.open()
    ask(page, "Go")
    draft = page.locator(".gl-draft")
    expect(draft).to_have_text("First half")
    sidebar(page).get_by_text("get_time").click()
    go_to(page, "Tools")
    expect(page.get_by_text("What the model sees")).to_be_visible()
    go_to(page, "Chat")
    expect(draft).to_have_text("First half")
    page.reload()
    expect(draft).to_have_text("First half")

    same, other = app.open(page.url), app.open()
    expect(same.locator(".gl-draft")).to_have_text("First half")
    ask(same, "Too soon")
    expect(same.get_by_test_id("stChatInputTextArea")).to_have_value("Too soon")
    hold.set()
    for tab in (page, same):
        expect(answer(tab)).to_have_text("First half and second.")
    expect(other.get_by_text("Watch an agent work")).to_be_visible()
    assert len(model.requests) == 1


def test_stop_hangs_up_and_a_killed_server_loses_nothing(app, model):
    model.script(calls(("calculate", {"expression": "6*7"})), held("One")[1], held("Two")[1])
    page = app.open()
    ask(page, "Go")
    expect(page.locator(".gl-draft")).to_have_text("One")
    click(page, "Stop")
    expect(page.get_by_text("Stopped before an answer")).to_be_visible()
    assert model.hung_up.wait(10)
    click(page, "Continue")
    expect(page.locator(".gl-draft")).to_have_text("Two")

    app.kill()
    model.script(says("It is 42."))
    page = app.open(page.url)
    expect(page.locator(".gl-panel summary").first).to_contain_text("42")
    click(page, "Continue")
    expect(answer(page)).to_have_text("It is 42.")


def test_the_limit_a_failure_and_a_rate_limit_each_say_so_and_go_on(app, model):
    model.script(
        calls(("get_time", {})),
        fails(401, f"Incorrect API key {KEY}"),
        fails(429, "Slow down", headers={"retry-after": "100"}),
        says("Noon."),
    )
    page = app.open(timezone_id="Asia/Tokyo")
    sidebar(page).get_by_label("Max iterations").fill("1")
    ask(page, "Time?")
    expect(page.get_by_text("the limit of 1 iterations")).to_be_visible()
    expect(page.locator(".gl-panel summary").first).to_contain_text("Tokyo")
    click(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("did not accept the key")
    assert KEY not in page.content()
    click(page, "Retry")
    expect(page.get_by_text("Asking again after 100")).to_be_visible()
    click(page, "Stop")
    click(page, "Continue")
    expect(answer(page)).to_have_text("Noon.")


def test_text_stays_text(app, model):
    literal = "$5-$10 2*3*4 __init__.py a:b[0] :red[x] :smile: -> <b>b</b>"
    image = f"![x]({model.url}/leak.png)"
    mermaid = f'```mermaid\nflowchart TD\nA@{{ img: "{model.url}/leak.png" }}\n```'
    model.script(
        calls(("calculate", {"expression": image})), says(f"{literal}\n{image}\n{mermaid}")
    )
    page = app.open()
    ask(page, f"{literal} {image}")
    expect(answer(page)).to_contain_text(literal)
    expect(page.locator(".gl-question")).to_contain_text(literal)
    title = sidebar(page).locator(".st-key-conversations")
    expect(title).to_contain_text("__init__.py")
    assert literal in title.inner_text().replace("\u2060", "")
    expect(page.locator("img")).to_have_count(0)


def test_conversations_can_be_reopened_renamed_and_deleted(app, model):
    model.decide = lambda request: says(f"Heard {request['messages'][-1]['content']}")
    page = app.open()
    ask(page, "first")
    expect(answer(page)).to_have_text("Heard first")
    click(page, "New chat")
    click(page, "What is 15%")
    expect(answer(page)).to_contain_text("Heard What is 15%")
    click(page, "first")
    expect(answer(page)).to_have_text("Heard first")

    click(page, "Manage")
    page.get_by_label("Rename").fill("Renamed")
    page.get_by_label("Rename").press("Enter")
    expect(page.get_by_role("button", name="Renamed")).to_be_visible()
    page.get_by_text("Delete this conversation for good").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Watch an agent work")).to_be_visible()
    expect(page.get_by_role("button", name="Renamed")).to_have_count(0)


def test_a_long_chat_draws_its_latest_turns_and_says_what_the_model_lost(app, model):
    model.decide = lambda request: says("x" * 200)
    chat = Chat([], context_tokens=1024)
    for number in range(45):
        chat.ask(f"Question {number}")
    page = app.open(f"/?c={chat.log.id}")
    expect(page.locator(".gl-question")).to_have_count(15)
    expect(page.locator(".gl-totals").last).to_contain_text("no longer sees turns 1 to")
    expect(page.locator(".gl-totals").last).to_be_in_viewport()
    expect(page.locator(".gl-meter")).to_contain_text("of 1,024 tokens")
    click(page, "Show earlier turns")
    expect(page.locator(".gl-question")).to_have_count(25)


def test_a_key_pasted_for_a_custom_url_is_tested_used_and_not_saved(app, model):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"):
        del os.environ[name]
    model.script(says("OK"), says('Sure: {"n": 2}'))
    page = app.open(viewport={"width": 1280, "height": 600})
    expect(page.get_by_role("button", name="Use the built-in model")).to_be_visible()
    expect(page.get_by_role("heading", name="Watch an agent work")).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("stChatInputTextArea")).to_have_count(0)
    sidebar(page).get_by_role("combobox").first.fill("Custom")
    page.get_by_role("option", name="Custom URL").click()
    for label, text in (("Base URL", model.url), ("API key", KEY)):
        sidebar(page).get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Enter")
    expect(page.get_by_placeholder("A key is set")).to_be_visible()
    click(page, "Test connection")
    expect(page.get_by_text("Connected: fake replied.")).to_be_visible()

    sidebar(page).get_by_text("More settings").click()
    page.get_by_role("textbox", name="Answer schema").fill('{"type": "object", "required": ["n"]}')
    ask(page, "A number?")
    expect(answer(page)).to_contain_text('"n": 2')
    expect(page.locator(".gl-note")).to_contain_text("Safeguard 3")
    assert model.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert all(
        KEY.encode() not in f.read_bytes() for f in Path(os.environ["GLASSLOOP_HOME"]).iterdir()
    )


def test_the_built_in_model_states_its_size_before_it_downloads(app, tmp_path):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    page = app.open()
    expect(page.get_by_text("one-time download of")).to_be_visible()
    sidebar(page).get_by_role("combobox").first.fill("Built")
    page.get_by_role("option", name="Built-in model").click()
    expect(page.get_by_role("button", name="Download the model")).to_be_visible()
    expect(page.get_by_test_id("stChatInputTextArea")).to_be_disabled()


def test_a_weather_outage_offers_the_sample_and_does_not_switch_by_itself(app, model):
    os.environ["OPEN_METEO_GEOCODING_URL"] = f"http://127.0.0.1:{free_port()}/search"
    weather = calls(("get_weather", {"city": "Paris"}))
    model.script(weather, says("No luck."), weather, says("Mild."))
    page = app.open()
    ask(page, "Paris?")
    expect(answer(page)).to_have_text("No luck.")
    expect(page.get_by_role("checkbox", name="Sample weather")).not_to_be_checked()
    click(page, "Use sample weather")
    expect(answer(page)).to_have_text("Mild.")
    expect(page.get_by_role("checkbox", name="Sample weather")).to_be_checked()


def test_the_interface_follows_the_browsers_language_until_it_is_switched(app, model):
    page = app.open(locale="zh-CN")
    sidebar(page).get_by_text("更多设置").click()
    sidebar(page).get_by_text("English").click()
    expect(page.get_by_text("Watch an agent work")).to_be_visible()


def test_a_click_while_the_sidebar_is_still_loading_changes_no_choice(app, model):
    model.script(says("Hello."))
    page, late = app.open(), []
    page.route(re.compile(r"/(Checkbox|Selectbox|NumberInput)\."), lambda route: late.append(route))
    page.reload()
    sidebar(page).get_by_text("More settings").click()
    expect(sidebar(page).get_by_text("System prompt")).to_be_visible()
    assert late
    for route in late:
        route.continue_()
    expect(sidebar(page).get_by_role("switch", name="calculate")).to_be_checked()
    ask(page, "Hi")
    expect(answer(page)).to_have_text("Hello.")
    assert len(model.requests[0]["tools"]) == 3


def test_the_command_opens_a_chat_that_works(app, model):
    os.environ["PYTHONPATH"] = str(ROOT)
    app.command = [sys.executable, "-m", "agent", "--no-browser", f"--port={app.port}"]
    model.script(says("Hello."))
    page = app.open()
    ask(page, "Hi")
    expect(answer(page)).to_have_text("Hello.")
    click(page, "New chat")
    expect(page.get_by_text("Watch an agent work")).to_be_visible()


def test_bad_settings_are_named_and_a_url_with_a_key_is_not_saved(app, model):
    os.environ["GLASSLOOP_CONTEXT_TOKENS"] = "32k"
    page = app.open()
    sidebar(page).get_by_text("More settings").click()
    expect(sidebar(page).get_by_role("alert")).to_contain_text("must be a whole number")
    sidebar(page).get_by_text("Connection", exact=True).click()
    sidebar(page).get_by_role("textbox", name="Base URL").fill(f"{model.url}?key=secret")
    page.keyboard.press("Enter")
    expect(page.get_by_text("must not hold a password or a query")).to_be_visible()
    assert "secret" not in str(preferences.load())
