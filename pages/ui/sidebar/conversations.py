"""The saved conversations: new, reopen, rename and delete."""

import streamlit as st

from agent.registry import delete_conversation
from agent.storage import conversations
from pages.ui import state
from pages.ui.text import plain
from pages.ui.words import t

PAGE = 10


def draw() -> None:
    current = state.conversation().log
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("New chat"), icon=":material/add:", width="stretch"):
            _go_to(None)
        if current.events:
            _manage(current.id)
    limit = st.session_state.setdefault("conversations-listed", PAGE)
    wanted = st.session_state.get("conversation-search", "")
    found = conversations.recent(limit + 1, wanted)
    if wanted or len(found) > PAGE:
        label = t("Search conversations")
        st.text_input(
            label, key="conversation-search", placeholder=label, label_visibility="collapsed"
        )
    with st.container(key="conversations", gap=None):
        for id, title in found[:limit]:
            label = f"**{plain(title)}**" if id == current.id else plain(title)
            if st.button(label, f"open-{id}", type="tertiary", width="stretch", wrap=False):
                _go_to(id)
    if len(found) > limit:
        more = {"conversations-listed": limit + 3 * PAGE}
        st.button(t("Show more"), type="tertiary", on_click=st.session_state.update, args=(more,))


def _manage(id: str) -> None:
    menu = st.popover(t("Manage"), key=f"manage-{id}", on_change="rerun")
    if not menu.open:
        return
    with menu:
        st.text_input(
            t("Rename"),
            conversations.title(id),
            key=f"title-{id}",
            on_change=lambda: conversations.rename(id, st.session_state[f"title-{id}"]),
        )
        sure = st.checkbox(t("Delete this conversation for good"), key=f"sure-{id}")
        if st.button(t("Delete"), icon=":material/delete:", disabled=not sure):
            delete_conversation(id)
            _go_to(None)


def _go_to(id: str | None) -> None:
    state.switch_to(id)
    state.go_to_page("chat")
