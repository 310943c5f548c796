"""The conversation that this tab has open. Its id is in the URL, so a reload finds it again."""

import re
from collections.abc import Callable

import streamlit as st

from agent.registry import open_conversation
from agent.runner import Agent, Conversation
from agent.storage import preferences
from agent.storage.database import StorageError
from pages.ui import setup
from pages.ui.text import plain
from pages.ui.words import t

ID = re.compile(r"[0-9a-f]{16}")


def conversation() -> Conversation:
    current: Conversation = st.session_state.conversation
    return current


def switch_to(id: str | None) -> None:
    """Open a saved conversation, or a new one."""
    st.session_state.conversation = open_conversation(id)
    st.session_state.pinned = preferences.pinned(conversation().log.id)
    if not conversation().log.events:
        st.query_params.pop("c", None)
    elif st.query_params.get("c") != id:
        st.query_params["c"] = conversation().log.id


def follow_url() -> None:
    linked = st.query_params.get("c", "")
    held = conversation().log.id if "conversation" in st.session_state else None
    switch_to(linked if ID.fullmatch(linked) else held)  # a page switch clears the URL


def act(action: Callable[[Agent], None], **overrides: object) -> bool:
    """Do something with the sidebar's agent, or say why it cannot be done."""
    try:
        action(setup.agent(**overrides))
    except (ValueError, StorageError) as error:
        st.toast(plain(t(str(error))), icon=":material/error:", duration="long")
        return False
    return True


def resume_button(label: str, main: bool = True, **overrides: object) -> None:
    """Continue, Retry or Next. A double click, or one in an outdated tab, does nothing."""
    current, seen = conversation(), len(conversation().log.events)

    def resume() -> None:
        if len(current.log.events) == seen:
            act(current.resume, **overrides)

    st.button(label, f"{label}-{seen}", on_click=resume, type="primary" if main else "secondary")


def open_in_chat(id: str | None) -> None:
    switch_to(id)
    go_to_page("chat")


def go_to_page(name: str, **query: str) -> None:
    """Switch to a page of `app.py`, by its url_path."""
    st.switch_page(st.session_state.pages[name], query_params=query)
