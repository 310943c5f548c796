"""The Knowledge page: the memories and documents that every conversation can search."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent.knowledge import documents, library, memories
from agent.text import short
from pages.ui import uploads
from pages.ui.text import plain
from pages.ui.words import t

PER_PAGE = 10  # only these are drawn, so thousands are as quick as a few


def page() -> None:
    st.header(t("Knowledge"), anchor=False)
    left, right = st.columns(2, gap="large")
    with left, st.container(key="memories"):
        _memories()
    with right, st.container(key="documents"):
        _documents()


def _memories() -> None:
    st.subheader(t("Memories"), anchor=False)
    st.caption(t("The agent saves these with `remember`, and finds them again with `recall`."))
    if not memories.count():
        st.info(t("No memories yet. Switch on `remember`, and tell the agent something to keep."))
        return
    wanted = st.text_input(t("Filter by text"), key="memory-filter")
    count = memories.count(wanted)
    rows = st.container(gap="xsmall")
    for memory in memories.newest(PER_PAGE, _pager("memories", count), wanted):
        with rows.container(border=True, gap="xxsmall", key=f"memory-{memory.id}"):
            _memory(memory)
    if not count:
        rows.caption(t("Nothing matches."))


def _memory(memory: memories.Memory) -> None:
    key = f"memory-{memory.id}"
    if st.session_state.get("open_row") == f"edit-{key}":
        _editor(memory)
        return
    st.text(memory.text)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if memory.title is None:
            st.caption(t("From a conversation that is not saved"))
        else:
            label = t("From: {title}", title=plain(short(memory.title, 30)))
            chat = st.session_state.pages["chat"]
            st.page_link(
                chat, label=label, query_params={"c": memory.conversation}, width="stretch"
            )
        st.button(t("Edit"), f"edit-{key}", on_click=_open, args=(f"edit-{key}",), type="tertiary")
        _delete(key, partial(memories.delete, memory.id))


def _editor(memory: memories.Memory) -> None:
    with st.form(f"editor-{memory.id}", border=False):
        text = st.text_area(t("Memory"), memory.text, label_visibility="collapsed")
        with st.container(horizontal=True):
            save = st.form_submit_button(t("Save"), type="primary")
            st.form_submit_button(t("Cancel"), on_click=_open)
    if save:
        try:
            memories.edit(memory.id, text)
        except memories.BadMemory as error:
            st.error(t(str(error)))
        else:
            st.rerun()


def _documents() -> None:
    st.subheader(t("Documents"), anchor=False)
    st.caption(t("The agent reads these with `search_documents`. Adding a file again replaces it."))
    st.file_uploader(
        t("Add files"),
        documents.TYPES,
        accept_multiple_files=True,
        key="uploads",
        on_change=_upload,
        max_upload_size=documents.MAX_BYTES // 2**20,
    )
    uploads.follow()
    stored = library.documents()
    if not stored:
        return
    _try_a_search()
    rows = st.container(gap="xsmall")
    for document in stored[_pager("documents", len(stored)) :][:PER_PAGE]:
        with rows.container(border=True, gap="xxsmall", key=f"document-{document.id}"):
            st.text(document.name)
            with st.container(horizontal=True, vertical_alignment="center"):
                pages = t("Pages: {count}", count=document.pages) + " · " if document.pages else ""
                st.caption(pages + t("Passages: {count}", count=document.passages))
                _delete(f"document-{document.id}", partial(library.delete, document.name))


def _upload() -> None:
    """Add the new files. The box is not emptied, since it lists the files that it refused."""
    seen = st.session_state.setdefault("uploads_seen", set())
    files = [file for file in st.session_state.uploads if file.file_id not in seen]
    seen.update(file.file_id for file in files)
    uploads.add(files)


def _try_a_search() -> None:
    with st.form("search", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            query = st.text_input(t("See what the agent would find"))
            if not st.form_submit_button(t("Search")) or not query.strip():
                return
        with st.spinner():
            found = library.find(query)
        if found.notice:
            st.warning(uploads.notice(found.notice))
        for hit in found.hits:
            with st.container(gap="xxsmall"):
                st.caption(f"{plain(hit.source)} · {t('score {score:.2f}', score=hit.score)}")
                st.text(hit.text)
        if not found.hits:
            st.caption(t("Nothing matches."))


def _pager(name: str, count: int) -> int:
    """Let the user choose a page of a long list. Returns how many rows come before it."""
    if count <= PER_PAGE:
        return 0
    pages = -(-count // PER_PAGE)
    return (st.pagination(pages, key=f"page-of-{name}", max_visible_pages=5) - 1) * PER_PAGE


def _delete(key: str, delete: Callable[[], None]) -> None:
    """Two clicks, since there is no undo."""
    key = f"delete-{key}"
    if st.session_state.get("open_row") == key:
        st.button(t("Delete for good"), f"really-{key}", on_click=delete, type="primary")
        st.button(t("Cancel"), f"cancel-{key}", on_click=_open, type="tertiary")
    else:
        st.button(t("Delete"), key, on_click=_open, args=(key,), type="tertiary")


def _open(row: str = "") -> None:
    st.session_state.open_row = row
