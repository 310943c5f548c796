"""Starting the app, and the few moves that every browser test makes."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]


def launch_browser(playwright):
    """The system's Chromium if there is one, or else Playwright's own."""
    names = ("chromium-headless-shell", "chromium", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class App:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.port = browser, Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
        self.command += [f"--server.port={self.port}", "--server.headless=true"]
        self.process, self.contexts, self.outside_requests = None, [], []

    def start(self):
        (self.folder / ".env").touch()  # so that the checkout's own .env is not read
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=dict(os.environ), stdout=log, stderr=log
            )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        raise AssertionError(self.output())

    def open(self, path="/", **options):
        """A new browser window on the app. `options` are Playwright's, such as `locale`."""
        if not self.process:
            self.start()
        context = self.browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        self.contexts.append(context)
        context.route(lambda url: not url.startswith(self.url), self._refuse)
        page = context.new_page()
        page.goto(path if "://" in path else self.url + path)
        return page

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def close(self):
        for context in self.contexts:
            context.close()
        self.kill()

    def output(self):
        log = self.folder / "server.log"
        return log.read_text("utf-8") if log.exists() else ""

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()


def ask(page, question):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(question)
    box.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def sidebar(page):
    return page.get_by_test_id("stSidebar")


def go_to(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).last.click()
