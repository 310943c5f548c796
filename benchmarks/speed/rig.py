"""The app in Chromium, on the instant model and a fresh data folder, with a stopwatch."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from agent.storage import preferences
from benchmarks.speed.instant_model import serving
from tests.browser.driver import App, launch_browser

PEERS = Path(__file__).parents[2] / ".venv-peers"
BOX = "[data-testid=stChatInputTextArea]"
# From the next key or click to the frame after the text appears.
STOPWATCH = """(text) => { window.lap = new Promise((resolve) => {
  let began;
  for (const kind of ["keydown", "click", "change"]) {
    addEventListener(kind, (event) => { began ??= event.timeStamp; }, {capture: true, once: true});
  }
  const watch = new MutationObserver((changes) => {
    const nodes = changes.flatMap((c) => c.type == "childList" ? [...c.addedNodes] : [c.target]);
    if (began && nodes.some((node) => node.textContent.includes(text))) {
      watch.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    }
  });
  const all = {childList: true, characterData: true, subtree: true, attributeFilter: ["open"]};
  watch.observe(document.body, all);
  setTimeout(() => resolve(null), 60000);
}); }"""


@contextmanager
def fresh_home():
    with tempfile.TemporaryDirectory() as folder, serving() as endpoint:
        os.environ.update(endpoint, GLASSLOOP_HOME=folder)
        preferences.save({"sample_weather": True})
        yield Path(folder)


@contextmanager
def rig(kind=App):
    with fresh_home() as folder, sync_playwright() as playwright:
        app = kind(launch_browser(playwright), folder)
        try:
            yield app
        finally:
            app.close()


def visit(app, path="/"):
    """Like `app.open`, without the tests' watch on every request, which slows a page's load."""
    if not app.process:
        app.start()
    page = app.browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(app.url + path)
    return page


def timed(page, action, text):
    """Milliseconds from what `action` presses to `text` on the screen."""
    page.wait_for_timeout(400)  # let the last thing settle, as a person would
    page.evaluate(STOPWATCH, text)
    action()
    milliseconds = page.evaluate("window.lap")
    assert milliseconds is not None, f"{text!r} never appeared"
    return milliseconds


def enter_to_answer(page, question, box=BOX, text=""):
    page.locator(box).fill(question)
    return timed(page, lambda: page.keyboard.press("Enter"), text or f"Finished {question}.")


def row(*cells):
    print("|", " | ".join(f"{c:,.0f}" if isinstance(c, float) else str(c) for c in cells), "|")
