"""Launch, and Enter to answer, beside Chainlit: python -m benchmarks.speed.page"""

import os
import shutil
import time
from contextlib import closing
from itertools import chain
from pathlib import Path
from statistics import median

from agent import Chat
from benchmarks.speed.rig import BOX, PEERS, enter_to_answer, rig, row, visit
from tests.browser.driver import App


class Glassloop(App):
    box = f"{BOX}:enabled"


class Chainlit(App):
    box = "#chat-input[contenteditable=true], textarea#chat-input:enabled"

    def __init__(self, browser, folder):
        super().__init__(browser, folder)
        script = shutil.copy(Path(__file__).with_name("chainlit_side.py"), folder)
        self.command = [PEERS / "bin/chainlit", "run", script, "-h", "--port", str(self.port)]
        # Its page loads a font and a style sheet from the web; here it does not wait for them.
        self.browser = browser.browser_type.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


def launch(app):
    app.kill()
    began = time.monotonic()
    page = visit(app)
    page.wait_for_function("(box) => document.querySelector(box)", arg=app.box)
    milliseconds = (time.monotonic() - began) * 1000
    page.close()
    return milliseconds


def turns(app, count, path="/"):
    page = visit(app, path)
    page.wait_for_timeout(2000)
    times = [enter_to_answer(page, f"weather {n}", app.box) for n in range(count)]
    page.close()
    return times


def after(app, count):
    """Ten turns of a conversation that already has `count`, which covers every size of window."""
    chat = Chat(sample_weather=True)
    for n in range(count):
        chat.ask(f"weather {n + 10_000}")
    return median(turns(app, 11, f"/?c={chat.log.id}")[1:])


def in_turns(apps, rounds, measure):
    """Each app's figures. The apps take turns, so that a busy moment hits both."""
    figures = [[measure(app) for app in apps] for _ in range(rounds)]
    return zip(*figures, strict=True)


def main():
    os.environ["DO_NOT_TRACK"] = "1"
    with rig(Glassloop) as ours, closing(Chainlit(ours.browser, ours.folder)) as theirs:
        apps = ours, theirs
        launches = in_turns(apps, 6, launch)
        early = in_turns(apps, 5, lambda app: turns(app, 6)[1:])
        late = in_turns(apps, 1, lambda app: turns(app, 52)[47:])
        row("ms", "Launch", "Turns 2-6", "Turns 48-52")
        for app, starts, *chats in zip(apps, launches, early, late, strict=True):
            # The first launch only fills the disk's cache.
            row(type(app).__name__, median(starts[1:]), *(median(chain(*c)) for c in chats))
        row("Glassloop from turn 20, and from turn 1,000", after(ours, 19), after(ours, 999))


if __name__ == "__main__":
    main()
