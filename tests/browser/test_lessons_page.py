import inspect
import os
import threading

from playwright.sync_api import expect

from agent import loop
from agent.storage import preferences
from tests import fake_model
from tests.browser.driver import ask, free_port, go_to
from tests.fake_model import calls, says, steps

PRODUCT = ("calculate", {"expression": "3847 * 291"})
COUNT = ("count_letter", {"word": "strawberry", "letter": "r"})


def button(page, name):
    return page.get_by_test_id("stMain").get_by_role("button", name=name)


def run(page):
    page.locator("[class*=st-key-run-] button").first.click()


def next_lesson(page, title):
    button(page, "Next lesson").click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def test_the_eight_lessons_run_with_their_own_settings(model, app):
    preferences.save({"system_prompt": "Be a pirate.", "stepping": True, "sample_weather": True})
    page = app.open("/lessons")
    answer, sent = page.locator(".gl-answer"), page.locator(".gl-sent")

    model.script(says("I cannot know. <b>Sorry</b>"))
    run(page)
    expect(answer).to_have_text("I cannot know. <b>Sorry</b>")
    assert "tools" not in model.requests[0] and "pirate" not in str(model.requests)

    next_lesson(page, "A tool is a function")
    model.script(calls(("get_weather", {"city": "Beijing"})), says("Cold."))
    run(page)
    expect(page.locator(".gl-outcome")).to_contain_text("sample data")
    expect(answer).to_have_text("Cold.")

    next_lesson(page, "only its schema")
    model.script(says("Noon."))
    run(page)
    expect(sent).to_contain_text('"name": "get_time"')

    next_lesson(page, "The model decides")
    model.script(calls(PRODUCT), says("Done."))
    run(page)
    expect(page.locator(".gl-outcome")).to_contain_text("not run yet")
    button(page, "Run the tool").click()
    expect(page.locator(".gl-outcome")).to_contain_text("1119477")
    button(page, "Send the result back").click()
    expect(answer).to_have_text("Done.")
    assert [tool["function"]["name"] for tool in model.requests[-1]["tools"]] == ["calculate"]

    next_lesson(page, "The result goes back")
    model.script(calls(PRODUCT), says("Done."))
    run(page)
    expect(page.locator(".gl-appended")).to_contain_text(["calculate", "1119477"])

    next_lesson(page, "The loop")
    expect(page.locator(".gl-listing-line")).to_have_text(inspect.getsource(loop.loop).splitlines())

    next_lesson(page, "without function calling")
    written = [
        ("START", "a"),
        ("THINK", "b"),
        ("TOOL", *PRODUCT),
        ("ANALYZE", "c"),
        ("OUTPUT", "d"),
    ]
    model.script(*map(steps, written))
    run(page)
    expect(answer).to_have_text("d")
    expect(page.locator(".gl-panel")).to_have_count(5)

    next_lesson(page, "Getting JSON")
    model.script(says("Paris"), says('{"city": "Paris", "country": "France"}'))
    run(page)
    expect(page.locator(".gl-finding")).to_contain_text("after its error was sent back")


def test_each_mistake_shows_what_really_happened(model, app, monkeypatch):
    page = app.open("/lessons?lesson=9")
    verdict = page.locator(".gl-finding")
    model.script(calls(COUNT), calls(COUNT), says("Three."))
    button(page, "Run the mistake").click()
    expect(verdict).to_contain_text("refused the one with the mistake")
    expect(page.locator(".gl-box.gl-error")).to_contain_text(model.complaints.pop())
    button(page, "Run the fix").click()
    expect(page.locator(".gl-answer")).to_have_text("Three.")
    expect(page.locator("mark")).to_have_text("messages.append(reply)")

    next_lesson(page, "used as a dict")
    model.script(calls(COUNT))
    button(page, "Run the mistake").click()
    expect(page.locator(".gl-box.gl-error")).to_contain_text("TypeError")

    next_lesson(page, "No iteration limit")
    usages = [{"prompt_tokens": 100 * n, "completion_tokens": 5} for n in range(1, 7)]
    model.script(*(calls(("check_job", {}), usage=usage) for usage in usages))
    button(page, "Run the mistake").click()
    expect(verdict).to_contain_text("hard cap")
    expect(page.locator(".gl-growth").last).to_contain_text("600")

    next_lesson(page, "not a string")
    monkeypatch.setattr(fake_model, "invalid", lambda body: None)
    model.script(calls(COUNT), says("Three."))
    button(page, "Run the mistake").click()
    expect(verdict).to_contain_text("let the mistake pass")
    expect(page.locator(".gl-wire").last).to_contain_text('"content": 3}')

    next_lesson(page, "A vague description")
    model.script(calls(("lookup", {"text": "4 March 1987"})), says("No idea."))
    button(page, "Run the mistake").click()
    expect(verdict).to_have_text("Calls: 1. Failed: 1.")


def test_the_broken_tool_stays_in_its_lesson(model, app):
    page = app.open("/lessons?lesson=14")
    page.get_by_text("as a spare").click()
    spare = calls(("multiply", {"a": 3847, "b": 291}))
    model.script(calls(PRODUCT), calls(PRODUCT), spare, says("Done."))
    run(page)
    verdict = page.locator(".gl-finding")
    expect(verdict).to_have_text("Retries: 1. The model switched to another tool.")

    go_to(page, "Chat")
    model.script(calls(PRODUCT), says("It works."))
    ask(page, "And here?")
    expect(page.locator(".gl-answer")).to_have_text("It works.")
    assert model.requests[-1]["messages"][-1]["content"] == "1119477"


def test_stop_and_the_offer_of_sample_weather(model, app):
    os.environ["OPEN_METEO_GEOCODING_URL"] = f"http://127.0.0.1:{free_port()}"
    page = app.open("/lessons?lesson=2")
    model.script({"stream": [{"content": "Let me"}, threading.Event()], "finish": ""})
    run(page)
    expect(page.locator(".gl-draft")).to_have_text("Let me")
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped before an answer.")).to_be_visible()

    weather = calls(("get_weather", {"city": "Beijing"}))
    model.script(weather, says("No luck."), weather, says("Cold."))
    run(page)
    expect(page.locator(".gl-answer")).to_have_text("No luck.")
    button(page, "Use sample weather").click()
    expect(page.locator(".gl-answer")).to_have_text("Cold.")
    expect(page.locator(".gl-outcome")).to_contain_text("sample data")


def test_you_can_be_the_model_with_the_lessons_tools(app):
    preferences.save({"provider": "you"})
    page = app.open("/lessons?lesson=10")
    button(page, "Run the fix").click()
    page.get_by_test_id("stButtonGroup").get_by_text("count").click()
    page.get_by_label("word", exact=True).fill("banana")
    page.get_by_label("letter", exact=True).fill("n")
    button(page, "Call the tool").click()
    expect(page.locator(".gl-outcome")).to_contain_text("2")
    page.get_by_label("Your answer").fill("Two.")
    button(page, "Give the answer").click()
    expect(page.locator(".gl-answer")).to_have_text("Two.")


def test_with_no_model_the_lessons_can_be_read_in_chinese(app):
    page = app.open("/lessons?lesson=nonsense", locale="zh-CN")
    expect(page.get_by_text("请先在侧边栏选择模型")).to_be_visible()
    expect(button(page, "运行")).to_be_disabled()
    button(page, "目录").click()
    page.get_by_role("button", name="一个文件").click()
    expect(page.locator(".gl-listing")).to_contain_text("from openai import OpenAI")


def test_nothing_is_downloaded_without_consent(app):
    preferences.save({"provider": "builtin", "model:builtin": "nobody/nothing"})
    page = app.open("/lessons")
    expect(button(page, "Download the model")).to_be_visible()
    expect(button(page, "Run")).to_be_disabled()
