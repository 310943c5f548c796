"""The real app in a real browser. Each test gets a server of its own, on its own data folder."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import App, launch_browser

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture
def app(browser, tmp_path):
    """Set the environment (the `model` fixture does), then call `app.open()` for a page."""
    app = App(browser, tmp_path)
    yield app
    app.close()
    assert not app.outside_requests
    assert "Traceback" not in app.output()
