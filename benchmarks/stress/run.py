"""Kills, many tabs, a long life and a bad disk: python -m benchmarks.stress.run [NAME...]"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from agent.storage import conversations
from benchmarks.speed.rig import BOX, rig, visit
from tests.browser.driver import ask, click

expect.set_options(timeout=120_000)
MARK_TOOL = '''
import time

def mark(name: str) -> str:
    """Leave a mark: a side effect that must not happen twice."""
    time.sleep(0.02)
    with open("marks.txt", "a") as marks:
        print(name, file=marks)
    time.sleep(0.02)
    return f"marked {name}"
'''


def saved():
    return [conversations.load(id) for id, _ in conversations.recent(1000)]


def kills(app):
    """SIGKILL in the middle of a run of three calls, 100 times, and Continue after each."""
    (app.folder / "mark.py").write_text(MARK_TOOL)
    os.environ["GLASSLOOP_TOOL_FILE"] = str(app.folder / "mark.py")
    chance, points, page = random.Random(0), Counter(), visit(app)
    ask(page, "mark warm")
    expect(page.locator(".gl-answer")).to_be_visible()
    [log] = saved()
    while points.total() < 100:
        question, before = f"mark {len(log.turns)}", conversations.length(log.id)
        ask(page, question)
        while conversations.length(log.id) == before:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.23))
        seen = conversations.load(log.id).events
        app.kill()
        log = conversations.load(log.id)
        assert log.events[: len(seen)] == seen
        app.start()
        page.goto(f"{app.url}/?c={log.id}")
        if log.turn.answer is None:
            points[type(log.events[-1]).__name__] += 1
            click(page, "Continue")
        expect(page.locator(".gl-answer").last).to_have_text(f"Finished {question}.")
    marks = Counter((app.folder / "marks.txt").read_text().split())
    assert set(marks.values()) == {1}
    results = [result.text for turn in saved()[0].turns for _, result in turn.results]
    assert all(text.removeprefix("marked ") in marks or "unknown" in text for text in results)
    print(f"100 kills, by the last event saved: {dict(points)}. {len(marks)} marks, none twice.")


def tabs(app):
    pages = [visit(app) for _ in range(20)]
    for page in pages:
        page.locator(BOX).wait_for()
    for n, page in enumerate(pages):
        ask(page, f"silent {n}")  # each of these runs stays open for 20 seconds
    time.sleep(1)
    running = sum(log.turn.status == "open" for log in saved())
    for n, page in enumerate(pages):
        expect(page.locator(".gl-answer")).to_have_text([f"Waiting {n}."])
    found = sorted((turn.question.text, turn.answer) for log in saved() for turn in log.turns)
    assert found == sorted((f"silent {n}", f"Waiting {n}.") for n in range(20))
    print(f"20 tabs, {running} running at once: each shows and saved only its own turn.")


def long_life(app, turns_in_a_chat=1000):
    page = visit(app)
    for n in range(1, 1001):
        if n > 1 and n % turns_in_a_chat == 1:
            click(page, "New chat")
            expect(page.locator(".gl-answer")).to_have_count(0)
        ask(page, f"weather {n}")
        page.wait_for_function(
            "(t) => document.body.textContent.includes(t)", arg=f"ed weather {n}."
        )
        if n in (100, 250, 500, 750, 1000):
            time.sleep(1)
            status = Path(f"/proc/{app.process.pid}/status").read_text()
            memory, threads = re.findall(r"(?:VmRSS|Threads):\s+(\d+)", status)
            print(f"Turn {n}: {int(memory) / 1000:.0f} MB, {threads} threads")


def many_chats(app):
    long_life(app, turns_in_a_chat=20)


@contextmanager
def small_disk(folder):
    """A file system of 2 MB."""
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def bad_disk(app):
    """The disk fills up in the middle of a chat, is cleared, and then turns read-only."""

    def terminal_error():
        command = [sys.executable, "-m", "agent", "ask", "long 100000", "--tools", ""]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode and "Traceback" not in done.stderr
        return done.stderr.splitlines()[-1]

    if os.geteuid() != 0:
        print("The disk trials were left out: mounting a small disk needs root.")
        return
    with small_disk(app.folder / "disk") as disk:
        os.environ["GLASSLOOP_HOME"] = str(disk)
        page = visit(app)
        ask(page, "loop 2")
        expect(page.locator(".gl-answer")).to_have_text("Finished loop 2.")
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 60_000))
        ask(page, "loop 9")
        expect(page.get_by_role("alert").filter(has_text="disk is full")).to_be_visible()
        print("Full:", terminal_error())

        (disk / "filler").unlink()
        click(page, "Continue")
        expect(page.locator(".gl-answer")).to_have_text(["Finished loop 2.", "Finished loop 9."])

        app.kill()
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        print("Read-only:", terminal_error())
        app.start()
        page = visit(app)
        ask(page, "loop 2")
        expect(page.get_by_text("cannot use its database")).to_be_visible()


if __name__ == "__main__":
    for trial in (kills, tabs, long_life, many_chats, bad_disk):
        if trial.__name__ in sys.argv or not sys.argv[1:]:
            with rig() as app:
                trial(app)
