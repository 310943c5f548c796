"""The chat page."""

from functools import partial

import streamlit as st

from agent import window
from agent.attachments import with_files
from agent.knowledge import documents
from agent.log import Log
from agent.runner import Conversation
from pages.ui import choices, controls, setup, startup, state, uploads, welcome
from pages.ui.live import FRAME, LiveTurn
from pages.ui.render import macros
from pages.ui.text import markdown, plain
from pages.ui.trace import Place, past_turn_html
from pages.ui.words import language, t

TURNS_SHOWN = 10  # drawing only the latest is what keeps a long chat as fast as a short one


def page() -> None:
    conversation = state.conversation()
    log, count = conversation.log, len(conversation.log.turns)
    live = None
    # Each part has a fixed slot. Otherwise old parts would linger while a run is being followed.
    top, turns = st.empty(), st.container(key="turns", gap=None)
    below, jobs, notice = st.empty(), st.empty(), st.empty()
    if not count:
        with top.container():
            welcome.draw(_ask)
    else:
        with turns:
            _earlier_turns(log, count - 1)
            live = LiveTurn(conversation, count - 1)
        if not live.running:
            with below.container(key="controls"):
                controls.downloads(log.turn)
                controls.draw(conversation)
    if documents.jobs():
        with jobs.container():
            uploads.follow()
    if count or setup.provider():  # an input box would scroll the first screen's title away
        _input(conversation, running=bool(live and live.running))
    if live:
        live.follow()
    markdown("")  # loads its parser now, so that the first answer does not wait for it
    startup.draw(notice, chat_is_empty=not count)


def _earlier_turns(log: Log, count: int) -> None:
    key = f"earlier-{log.id}"
    blocks_shown = st.session_state.get(key, 1)
    # The window moves a block at a time, so that most questions redraw nothing above them.
    first = max(0, (count // TURNS_SHOWN - blocks_shown) * TURNS_SHOWN)
    with st.container(gap=None):
        if first:
            label = t("Show earlier turns ({count})", count=first)
            more = {key: blocks_shown * 2}
            st.button(label, type="tertiary", on_click=st.session_state.update, args=(more,))
        for number in range(first, count):
            st.html(past_turn_html(log.turns[number], Place(log.id, number, language())))
            controls.downloads(log.turns[number])


def _input(conversation: Conversation, running: bool) -> None:
    st.chat_input(
        t("Ask something…"),
        key="question",
        accept_file="multiple",
        disabled=not setup.provider() or startup.needs_consent(),
        on_submit=_submit,
    )
    log = conversation.log
    # Down here, Stop stays put while the answer grows.
    with st.bottom, st.container(key="status", horizontal=True, vertical_alignment="center"):
        used = window.tokens_used(log) if log.turns else 0
        st.html(macros("trace.html", language()).meter(used, log.settings.context_tokens))
        if running:
            st.button(t("Stop"), icon=":material/stop:", on_click=conversation.stop, size="small")
        elif names := _waiting_files():
            st.caption(t("With your next question: {names}", names=plain(", ".join(names))))
        else:
            st.empty()


def _submit() -> None:
    submitted = st.session_state.question
    if names := uploads.add(submitted.files):
        choices.choose("tool:search_documents", True)
        _waiting_files().extend(names)
    if submitted.text.strip():
        _ask(submitted.text)


def _waiting_files() -> list[str]:
    """Files may come without a question. They then go with this conversation's next."""
    names: list[str] = st.session_state.setdefault(f"attached-{state.conversation().log.id}", [])
    return names


def _ask(text: str) -> None:
    question = with_files(text, _waiting_files())
    if state.act(partial(state.conversation().ask, question)):
        _waiting_files().clear()
        # A head start: drawing the page would compete with the run, and hold its request back.
        state.conversation().join(timeout=FRAME)
    else:
        st.session_state.question = text  # back into the box, so that it is not lost
