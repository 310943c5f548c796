"""The saved conversations: new, reopen, rename, delete, export and import."""

import streamlit as st

from agent.log import Log
from agent.registry import delete_conversation
from agent.storage import conversations
from pages.ui import state
from pages.ui.text import plain
from pages.ui.words import t
from pages.workbench import share

PAGE = 10
MENU_HEIGHT = 200


def draw() -> None:
    current = state.conversation().log
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("New chat"), icon=":material/add:", width="stretch"):
            state.open_in_chat(None)
        _manage(current)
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
                state.open_in_chat(id)
    if len(found) > limit:
        more = {"conversations-listed": limit + 3 * PAGE}
        st.button(t("Show more"), type="tertiary", on_click=st.session_state.update, args=(more,))


def _manage(log: Log) -> None:
    label = t("Manage") if log.turns else t("Import")
    menu = st.popover(label, key=f"manage-{log.id}", on_change="rerun")
    if not menu.open:
        menu.space(MENU_HEIGHT)  # it is placed before it is filled, and must open where it fits
        return
    with menu:
        if log.turns:
            share.export_buttons(log)
        share.import_box()
        if log.turns:
            _rename_or_delete(log.id)


def _rename_or_delete(id: str) -> None:
    st.text_input(
        t("Rename"),
        conversations.title(id),
        key=f"title-{id}",
        on_change=lambda: conversations.rename(id, st.session_state[f"title-{id}"]),
    )
    sure = st.checkbox(t("Delete this conversation for good"), key=f"sure-{id}")
    if st.button(t("Delete"), icon=":material/delete:", disabled=not sure):
        delete_conversation(id)
        state.open_in_chat(None)
