"""The Inspect page: what went over the wire in one iteration, and what the whole run took."""

from collections.abc import Callable

import streamlit as st

from agent.events import Json
from agent.log import Log
from agent.turn import Iteration, Turn
from agent.workbench.requests import as_sent, curl, readable
from agent.workbench.timeline import timeline
from pages.ui import state
from pages.ui.words import t
from pages.workbench import pieces, stepping, what_if

LONGEST_SHOWN = 60_000  # characters; the browser takes seconds to highlight more


def page() -> None:
    conversation = state.conversation()
    log = conversation.log
    if not log.turns:
        st.info(t("Nothing to inspect yet. Ask a question in the chat, or open a recording there."))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = pieces.pick_turn(log, "turn", len(log.turns) - 1)
        turn = log.turns[number]
        if count := len(turn.iterations):
            iteration = turn.iterations[pieces.pick_iteration(count, f"{log.id}-{number}")]
        if conversation.running:
            st.button(t("Refresh"), icon=":material/refresh:")
    if count:
        _views(log, number, iteration)
    else:
        st.info(t("No request has been sent for this question yet."))


def _views(log: Log, number: int, iteration: Iteration) -> None:
    turn = log.turns[number]
    views: dict[str, Callable[[], None]] = {
        t("Messages"): lambda: _messages(log, iteration),
        t("Request"): lambda: _request(as_sent(log, iteration)[0], iteration),
        t("Raw reply"): lambda: _reply(turn, iteration),
        t("Charts"): lambda: _charts(turn),
        t("Replay"): lambda: stepping.saved(log, number),
        t("What if…"): lambda: _what_if(log, turn, iteration),
    }
    tabs = st.tabs(list(views), key="inspect-view", on_change="rerun")
    for tab, draw in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def _messages(log: Log, iteration: Iteration) -> None:
    body, old = as_sent(log, iteration)
    count = len(body["messages"])
    st.html(pieces.html().figures(iteration, pieces.price([iteration]), count, count - old))
    pieces.messages(body, old, log.id)
    st.html(pieces.html().outcome(iteration))


def _request(body: Json, iteration: Iteration) -> None:
    if st.toggle(t("As a curl command")):
        st.caption(t("The key is left to a variable in your shell."))
        _code(curl(body, iteration.settings.base_url), "bash", "request.sh")
    else:
        st.caption(t("The body exactly as it was sent, with indentation added."))
        _code(readable(body), "json", "request.json")


def _reply(turn: Turn, iteration: Iteration) -> None:
    last = turn.stopped.raw if turn.stopped and iteration is turn.unanswered_request else None
    attempts = [*iteration.attempts, last] if last else iteration.attempts
    if not attempts:
        st.info(t("No reply came to this request."))
        return
    st.caption(t("What the server sent, with the stream's pieces joined, before any repair."))
    for number, raw in enumerate(attempts, 1):
        if len(attempts) > 1:
            st.write(t("Attempt {number}", number=number))
        sent = {
            k: v for k, v in vars(raw).items() if v and k not in ("seconds", "first_token", "notes")
        }
        _code(readable(sent), "json", f"reply-{number}.json")


def _charts(turn: Turn) -> None:
    st.html(pieces.html().charts(turn, timeline(turn), pieces.price(turn.iterations)))


def _what_if(log: Log, turn: Turn, iteration: Iteration) -> None:
    st.html(pieces.html().outcome(iteration))
    what_if.draw(log, turn, iteration)


def _code(text: str, language: str, file_name: str) -> None:
    if len(text) <= LONGEST_SHOWN:
        st.code(text, language, wrap_lines=True)
        return
    label = t("This is too long to show whole. Download it")
    st.download_button(label, text, file_name, icon=":material/download:", on_click="ignore")
    st.code(f"{text[:5000]}\n…", None, wrap_lines=True)
