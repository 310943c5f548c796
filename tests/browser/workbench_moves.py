"""A model for the class's question, and the moves that the workbench's tests share."""

import re

from playwright.sync_api import expect

from tests.browser.driver import ask, click, go_to, sidebar
from tests.fake_model import calls, says

QUESTION = "Weather in Beijing? If it is below 10 degrees, work out 5 + 3."


def weather_model(body):
    """Decides from the request alone, so an edit that fails to reach it fails the test."""
    seen = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    usage = {"prompt_tokens": 100 * len(body["messages"]), "completion_tokens": 20}
    if not seen:
        return calls(("get_weather", {"city": "Beijing"}), usage=usage)
    degrees = int(re.search(r"-?\d+", seen[0])[0])
    if degrees >= 10:
        return says(f"It is {degrees} °C, so there is nothing to work out.", usage=usage)
    if len(seen) == 1:
        return calls(("calculate", {"expression": "5 + 3"}), usage=usage)
    return says(f"It is {degrees} °C, and 5 + 3 = {seen[1]}.", usage=usage)


def answer(page):
    return page.locator(".gl-answer").last


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def pick(page, name):
    page.get_by_test_id("stMainBlockContainer").get_by_role("radio").get_by_text(
        name, exact=True
    ).click()


def inspect(page, view):
    go_to(page, "Inspect")
    tab(page, view)


def ask_the_question(page):
    ask(page, QUESTION)
    expect(answer(page)).to_contain_text("5 + 3 = 8")


def download(page, label, folder):
    if not page.get_by_role("button", name=label).is_visible():
        click(sidebar(page), "Manage")
    with page.expect_download() as started:
        click(page, label)
    file = folder / started.value.suggested_filename
    started.value.save_as(file)
    return file


def upload(page, file):
    click(sidebar(page), "Import")
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
