"""Everything else in the page, small and large: python -m benchmarks.speed.large"""

import os
import subprocess
import sys
import time
from statistics import median, quantiles

from agent import Chat
from agent.storage import conversations, database
from benchmarks.speed.rig import BOX, enter_to_answer, rig, row, timed, visit
from tests.browser.driver import ask, click, go_to, sidebar

BIG_TOOL = 'def big() -> str:\n    """Return a megabyte."""\n    return "0123456789" * 100_000\n'
# For each token, the time from its birth in the model to the frame after it is drawn.
TOKEN_WATCH = """() => { window.delays = new Map();
  new MutationObserver(() => {
    const text = [...document.querySelectorAll(".gl-draft")].map((d) => d.textContent).join(" ");
    requestAnimationFrame(() => setTimeout(() => {
      for (const [, born] of text.matchAll(/T(\\d{13})/g)) {
        if (!delays.has(born)) delays.set(born, Date.now() - born);
      }
    }));
  }).observe(document.body, {childList: true, subtree: true}); }"""


def conversation(turns):
    chat = Chat(sample_weather=True)
    for n in range(turns):
        chat.ask(f"weather {n}")
    return chat.log


def stopwatch(work):
    began = time.monotonic()
    work()
    return (time.monotonic() - began) * 1000


def workbench(app, turns):
    """One pass through the class, on the last turn of a conversation."""
    log, times = conversation(turns), {}
    page = visit(app, "/")
    page.locator(BOX).wait_for()

    def press(name, text):
        return timed(page, lambda: click(page, name), text)

    def export(kind):
        with page.expect_download() as download:
            click(page, f"Export {kind}")
        download.value.save_as(app.folder / f"export.{kind.lower()}")

    last = f"Finished weather {turns - 1}."
    times["Reopen"] = timed(page, page.locator(f".st-key-open-{log.id} button").click, last)
    times["Open a panel"] = timed(
        page, page.locator(".gl-panel summary").last.click, "See the request"
    )
    times["Inspect"] = timed(page, lambda: go_to(page, "Inspect"), "You are a helpful")
    page.get_by_role("tab", name="What if").click()
    page.get_by_label("What the tool returned").fill("25 °C")
    times["Fork, to its answer"] = press("Fork and run", last)
    times["Compare"] = timed(page, lambda: go_to(page, "Compare"), "First difference")
    click(sidebar(page), "Manage")
    page.get_by_role("button", name="Export JSON").hover()
    for kind in ("JSON", "HTML"):
        times[f"Export {kind}"] = stopwatch(lambda kind=kind: export(kind))
    box, file = page.locator("input[type=file][accept*=json]"), app.folder / "export.json"
    times["Import"] = timed(page, lambda: box.set_input_files(file), "were not run here")
    page.close()
    return times


def streaming(app):
    page = visit(app)
    enter_to_answer(page, "weather 1")
    page.evaluate(TOKEN_WATCH)
    ask(page, "slow 200")
    page.locator(".gl-totals").nth(1).wait_for()
    delays = page.evaluate("[...delays.values()]")
    row("Token to screen: median, 95th percentile", *map(float, quantiles(delays, n=20)[9::9]))
    stops = []
    for n in range(7):
        enter_to_answer(page, f"silent {n}", text=f"Waiting {n}.")
        stops.append(timed(page, lambda: click(page, "Stop"), "Stopped before an answer"))
    row("Stop to stopped: median, worst", median(stops), max(stops))
    for label, question in {
        "1 MB observation": "big 1",
        "20,000-token answer": "long 20000",
    }.items():
        row(f"Enter to answer, {label}", enter_to_answer(page, question))
    page.close()


def many_conversations(app):
    log = conversation(1)
    for n in range(5000):
        conversations.create(f"Saved {n}", log.events)
    page = visit(app)
    row(
        "Enter to answer, 5,000 saved",
        median(enter_to_answer(page, f"weather {n}") for n in range(7)),
    )
    page.get_by_placeholder("Search conversations").fill("Saved 77")
    row("Search 5,000 saved", timed(page, lambda: page.keyboard.press("Enter"), "Saved 779"))


def stored_bytes(turns):
    id = conversation(turns).id
    with database.transaction() as db:
        query = "SELECT sum(length(CAST(data AS BLOB))) FROM events WHERE conversation = ?"
        return db.execute(query, (id,)).fetchone()[0] / turns


def command(*arguments):
    line = [sys.executable, "-m", "agent", *arguments]
    runs = (lambda: subprocess.run(line, capture_output=True, check=True) for _ in range(7))
    return median(map(stopwatch, runs))


def main():
    with rig() as app:
        workbench(app, 2)  # imports, and the browser's cache
        small, large = workbench(app, 1), workbench(app, 1000)
        row("ms", "1 turn", "1,000 turns")
        for name in small:
            row(name, small[name], large[name])
        row("Bytes stored for a turn, at 10 and 1,000 turns", stored_bytes(10), stored_bytes(1000))
        row("glassloop --help", command("--help"))
        row("glassloop ask", command("ask", "--sample-weather", "weather 1"))
    with rig() as app:
        (app.folder / "big.py").write_text(BIG_TOOL)
        os.environ["GLASSLOOP_TOOL_FILE"] = str(app.folder / "big.py")
        streaming(app)
        many_conversations(app)


if __name__ == "__main__":
    main()
