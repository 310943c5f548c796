"""Following a run. The worker thread writes the log; this only draws it."""

import time

import streamlit as st

from agent.runner import Conversation
from pages.ui.trace import Place, live_parts
from pages.ui.words import language

FRAME = 0.03  # seconds between redraws


class LiveTurn:
    """A conversation's last turn, drawn where this is made. Call `follow` last in the page."""

    def __init__(self, conversation: Conversation, number: int, links: bool = True) -> None:
        self.conversation = conversation
        self.place = Place(conversation.log.id, number, language(), links)
        self.running, self.version = conversation.running, conversation.log.version
        self.parts = live_parts(conversation.log, self.place, self.running)
        self.slots = [st.html(part) if part.strip() else st.empty() for part in self.parts]

    def follow(self) -> None:
        """Redraw until the run ends, then rerun the page so that it shows what comes next."""
        log = self.conversation.log
        while self.running:
            if log.wait(self.version, 0.05):
                self.running, self.version = self.conversation.running, log.version
                self._redraw()
                if not self.running:
                    st.rerun()
                time.sleep(FRAME if log.live else 0)
            let_clicks_in()

    def _redraw(self) -> None:
        parts = live_parts(self.conversation.log, self.place, self.running)
        for slot, old, new in zip(self.slots, self.parts, parts, strict=True):
            if new != old:
                slot.html(new) if new.strip() else slot.empty()
        self.parts = parts


def let_clicks_in() -> None:
    """Streamlit can end a waiting script, to handle a click, only when the script calls it."""
    st.session_state.get("anything")
