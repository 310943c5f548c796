import json
import os
import re
from pathlib import Path

from playwright.sync_api import expect

from agent import Chat
from agent.storage import preferences
from tests.browser.driver import ask, click, go_to, sidebar
from tests.browser.workbench_moves import (
    QUESTION,
    answer,
    ask_the_question,
    inspect,
    pick,
    tab,
    upload,
    weather_model,
)
from tests.fake_model import calls, says

SAMPLE = Path(__file__).parents[1] / "data" / "export_v1.json"
TOOL_FILE = '''
from agent.tool import needs_approval

@needs_approval
def ring(bell: str) -> str:
    """Ring a bell."""
    with open("rung.txt", "a") as file:
        file.write(bell)
    return "Rung."
'''


def test_a_newcomer_sees_a_recording_and_then_plays_the_model(app):
    page = app.open()
    click(page, "One tool, then another")
    expect(page.locator(".gl-origin")).to_contain_text("recording")
    expect(page.locator(".gl-panel").first).to_contain_text("get_weather")

    inspect(page, "Replay")
    for sentence in ("the request goes", "the code runs get_weather"):
        expect(page.locator(".gl-next")).to_contain_text(sentence)
        click(page, "Next")
    expect(page.locator(".gl-next")).to_contain_text("the result goes back")
    click(page, "Back")
    expect(page.locator(".gl-panel")).to_contain_text("not run yet")

    click(page, "New chat")
    click(page, "Be the model yourself")
    click(page, "What is 15%")
    expect(page.locator(".gl-message").last).to_contain_text("What is 15% of 2,480?")
    click(page, "Give the answer")
    expect(page.get_by_text("Write an answer first.")).to_be_visible()
    pick(page, "calculate")
    page.get_by_label("expression").fill("2480 * 0.15")
    click(page, "Call the tool")
    expect(page.locator(".gl-new").last).to_contain_text("372")
    page.reload()
    page.get_by_label("Your answer").fill("It is 372.")
    click(page, "Give the answer")
    expect(answer(page)).to_have_text("It is 372.")
    expect(page.locator(".gl-origin")).to_contain_text("A person played the model")


def test_a_fork_keeps_its_settings_and_leaves_the_original_alone(model, app):
    model.decide = weather_model
    preferences.save({"sample_weather": True})
    page = app.open()
    ask_the_question(page)
    original, usual = page.url, model.requests[0]
    inspect(page, "What if")
    pick(page, "The model, tools or prompt")
    main = page.get_by_test_id("stMain")
    main.get_by_label("Model name").fill("fake-large")
    main.get_by_label("System prompt").fill("Speak like a pirate.")
    main.get_by_role("button", name="Remove get_time").click()
    main.get_by_text("Tool descriptions").click()
    main.get_by_label("calculate", exact=True).last.fill("Does things.")
    click(page, "Fork and run")
    expect(page.locator(".gl-origin")).to_contain_text("hold in this fork alone")

    forked = page.url
    app.kill()
    page = app.open(forked)
    ask(page, "Again?")
    expect(page.locator(".gl-answer")).to_have_count(2)
    for request in model.requests[3:]:
        tools = {t["function"]["name"]: t["function"]["description"] for t in request["tools"]}
        assert (list(tools), tools["calculate"]) == (["get_weather", "calculate"], "Does things.")
        assert request["model"] == "fake-large"
        assert request["messages"][0]["content"] == "Speak like a pirate."

    go_to(page, "Compare")
    expect(page.get_by_text("No difference")).to_be_visible()
    for changed in ("fake-large", "pirate", "Does things."):
        expect(page.locator(".gl-differs").filter(has_text=changed)).to_have_count(1)

    page.goto(original)
    ask(page, "Again?")
    expect(page.locator(".gl-answer")).to_have_count(2)
    assert model.requests[-1] | {"messages": None} == usual | {"messages": None}
    assert model.requests[-1]["messages"][0] == usual["messages"][0]


def test_run_to_end_outlasts_an_approval_and_a_fork_asks_again(model, app, tmp_path):
    (tmp_path / "bells.py").write_text(TOOL_FILE)
    os.environ["GLASSLOOP_TOOL_FILE"] = str(tmp_path / "bells.py")
    preferences.save({"stepping": True})
    model.script(calls(("ring", {"bell": "A"})), says("Done."))
    page = app.open()
    ask(page, "Ring A")
    click(page, "Run to end")
    page.get_by_text("Allow for this conversation").click()
    click(page, "Approve")
    expect(answer(page)).to_have_text("Done.")

    inspect(page, "What if")
    pick(page, "The arguments")
    box = page.get_by_label("The arguments, as JSON")
    box.fill("{bell")
    click(page, "Fork and run")
    expect(page.get_by_text("not valid JSON")).to_be_visible()
    box.fill('{"bell": "B"}')
    click(page, "Fork and run")
    expect(page.get_by_text("Nothing has run yet")).to_be_visible()
    assert (tmp_path / "rung.txt").read_text() == "A"


def test_links_and_reloads_find_their_iteration(model, app):
    model.decide = weather_model
    preferences.save({"sample_weather": True})
    page = app.open("/inspect")
    expect(page.get_by_text("Nothing to inspect yet")).to_be_visible()
    go_to(page, "Compare")
    expect(page.get_by_text("Nothing to compare yet")).to_be_visible()
    go_to(page, "Chat")
    ask_the_question(page)
    ask(page, "Again?")
    expect(page.locator(".gl-totals")).to_have_count(2)
    page.evaluate("window.sameDocument = true")
    page.locator(".gl-totals .gl-link").first.click()
    expect(page.locator(".gl-message").last).to_contain_text(QUESTION)
    assert page.evaluate("window.sameDocument")
    pick(page, "3")
    expect(page).to_have_url(re.compile("iteration=3"))
    page.reload()
    expect(page.locator(".gl-message")).to_have_count(6)
    tab(page, "Raw reply")
    expect(page.get_by_test_id("stCode")).to_contain_text('"finish": "stop"')
    page.goto(re.sub(r"turn=\d", "turn=99", page.url))
    expect(page.locator(".gl-new").last).to_contain_text("Again?")


def test_a_bad_import_is_explained_and_a_good_one_stays_text(app, tmp_path):
    document = json.loads(SAMPLE.read_bytes())
    hostile = '<img src="https://a.example/x"> ![](https://a.example/y) :red[$a$]'
    document["title"] = document["events"][1]["text"] = hostile
    answered = [event["event"] for event in document["events"]].index("Reply") - 1
    message = {"role": hostile, "content": [hostile], hostile: 1}
    document["events"][answered]["added"].append(message)
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(json.dumps(document), "utf-16")
    bad.write_text(json.dumps(document | {"version": 2}))
    page = app.open()
    upload(page, bad)
    expect(page.get_by_text("written by a newer Glassloop")).to_be_visible()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(good)
    expect(page.locator(".gl-question .gl-text").first).to_have_text(hostile)
    expect(sidebar(page).get_by_role("button", name="a.example")).to_have_count(1)
    page.locator(".gl-totals .gl-link").first.click()
    expect(page.locator(".gl-messages")).to_contain_text(hostile)
    go_to(page, "Compare")
    expect(page.locator(".gl-both")).to_be_visible()
    assert not page.locator("img[src*=example]").count()


def test_a_fork_keeps_the_tools_and_prompt_of_its_run_whatever_the_sidebar_says(model, app):
    model.decide = weather_model
    chat = Chat(["get_weather", "calculate"], system_prompt="Be a pirate.", sample_weather=True)
    chat.ask(QUESTION)
    page = app.open(f"/inspect?c={chat.log.id}")
    tab(page, "What if")
    page.get_by_label("What the tool returned").fill("25 °C")
    click(page, "Fork and run")
    expect(answer(page)).to_contain_text("25 °C")
    first, forked = model.requests[0], model.requests[-1]
    assert (forked["tools"], forked["messages"][0]) == (first["tools"], first["messages"][0])


def test_a_fork_keeps_the_schema_and_the_failing_tool_and_names_a_lost_tool(model, app):
    def shout(text: str) -> str:
        """Shout."""
        return text.upper()

    model.script(*[calls(("calculate", {"expression": "1+1"})), says('{"n": 2}')] * 2)
    schema = {"type": "object", "required": ["n"]}
    chat = Chat(["calculate", shout], answer_schema=schema, failing_tool="calculate")
    chat.ask("One and one?")
    page = app.open(f"/inspect?c={chat.log.id}&t=0&i=0")
    tab(page, "What if")
    expect(page.get_by_text("tools that this page lacks: shout")).to_be_visible()
    pick(page, "The question")
    page.get_by_role("textbox", name="The question").fill("Once more?")
    click(page, "Fork and run")
    expect(answer(page)).to_contain_text('"n": 2')
    original, forked = model.requests[1], model.requests[3]
    assert forked["messages"][0] == original["messages"][0]
    assert "out of order" in forked["messages"][-1]["content"]
