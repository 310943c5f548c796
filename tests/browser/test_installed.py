"""The package as `pip` installs it. `scripts/check-package` makes the environment."""

import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ask, click, go_to
from tests.fake_model import calls, says

pytestmark = pytest.mark.installed


def program(name):
    return str(Path(os.environ["INSTALLED_VENV"], "bin", name))


def test_the_command_runs_the_chat_from_any_folder(app, model):
    Path("agent.py").write_text("raise SystemExit('a stranger was imported')")
    os.environ["STREAMLIT_BROWSER_GATHER_USAGE_STATS"] = "true"
    model.script(calls(("calculate", {"expression": "6*7"})), says("It is 42."))
    app.command = [program("glassloop"), "--no-browser", f"--port={app.port}"]
    page = app.open()
    ask(page, "Six sevens?")
    expect(page.locator(".gl-answer")).to_have_text("It is 42.")
    for name, text in {
        "Inspect": "Raw reply",
        "Compare": "No difference",
        "Lessons": "A plain chat cannot know the weather",
        "Tools": "What the model sees",
        "Knowledge": "No memories yet",
    }.items():
        go_to(page, name)
        expect(page.get_by_text(text).first).to_be_visible()
    click(page, "New chat")
    click(page, "One tool, then another")
    expect(page.locator(".gl-origin")).to_contain_text("recording")
    assert f"URL: {app.url}" in app.output()


@pytest.mark.parametrize("name", ["app", "pages", "examples", "tests"])
def test_nothing_but_the_package_is_installed(name):
    done = subprocess.run([program("python"), "-c", f"import {name}"], capture_output=True)
    assert b"ModuleNotFoundError" in done.stderr
