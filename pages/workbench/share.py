"""Handing a conversation out, and taking one in."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

from agent.events import Copied, Event
from agent.keys import redact
from agent.log import Log
from agent.storage import conversations
from agent.workbench import export
from pages.ui import state
from pages.ui.render import asset, macros
from pages.ui.text import plain
from pages.ui.trace import Place, turn_html
from pages.ui.words import language, t

RECORDINGS = Path(__file__).parents[2] / "examples" / "recordings"


def web_page(title: str, events: list[Event], language: str) -> str:
    """One file that needs no network and has no script."""
    log = Log(export.without_keys(events))
    turns = [turn_html(turn, Place("", n, language, False)) for n, turn in enumerate(log.turns)]
    page = macros("export.html", language).page
    return str(page(redact(title), log, turns, asset("trace.css"), language))


def export_buttons(log: Log) -> None:
    title, chosen = conversations.title(log.id), language()
    name = "-".join(re.findall(r"\w+", redact(title)))[:60] or "conversation"
    kinds = {
        "json": (t("Export JSON"), lambda: export.dumps(title, list(log.events))),
        "html": (t("Export HTML"), lambda: web_page(title, list(log.events), chosen)),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for suffix, (label, write) in kinds.items():
            st.download_button(
                label,
                write,  # called on a click, since a long conversation takes a moment
                f"{name}.{suffix}",
                "application/octet-stream",
                icon=":material/download:",
                on_click="ignore",
            )


def import_box() -> None:
    imports = st.session_state.get("imports", 0)  # a new key is the only way to empty the box
    file = st.file_uploader(t("Import a conversation"), "json", key=f"import-{imports}")
    if not file:
        return
    try:
        title, events = export.loads(file.getvalue())
    except ValueError as error:
        st.error(plain(t(str(error))))
        return
    st.session_state.imports = imports + 1
    state.open_in_chat(conversations.create(title, [*events, Copied("import", redact(file.name))]))


def recording_buttons() -> None:
    for title, events in recordings():
        if st.button(plain(t(title)), icon=":material/play_circle:", type="tertiary"):
            state.open_in_chat(conversations.create(t(title), [*events, Copied("recording")]))


@cache
def recordings() -> list[tuple[str, list[Event]]]:
    return [export.loads(file.read_bytes()) for file in sorted(RECORDINGS.glob("*.json"))]
