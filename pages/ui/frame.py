"""What surrounds every page: the styles, the sidebar, and errors in plain words."""

import sys
import traceback
from collections.abc import Callable

import streamlit as st

from agent.keys import redact
from agent.storage.database import StorageError
from pages.ui import choices, sidebar, state
from pages.ui.render import asset
from pages.ui.text import plain
from pages.ui.words import t


def draw(list_pages: Callable[[], list[st.Page]]) -> None:
    st.set_page_config("Glassloop", "🔁", layout="wide")
    try:
        choices.everything()  # loads .env, and the language, which the navigation needs
    except ValueError as error:
        st.error(plain(str(error)))
        return
    pages = list_pages()
    st.session_state.pages = {page.url_path or "chat": page for page in pages}
    page = st.navigation(pages, position="top")
    st.html(f"<style>{asset('trace.css')}{asset('workbench.css')}{asset('page.css')}</style>")
    state.follow_url()
    with st.sidebar:
        sidebar.draw()
    with st.container(key="script"):
        st.html(f"<script>{asset('page.js')}</script>", unsafe_allow_javascript=True)
    page.run()


def on_error(error: Exception) -> bool:
    """Show a sentence in place of a traceback."""
    if isinstance(error, StorageError):
        st.error(plain(str(error)))
    else:
        print(redact("".join(traceback.format_exception(error))), file=sys.stderr)
        st.error(t("Something went wrong on this page. The terminal has the details."))
    return True
