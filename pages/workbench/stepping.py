"""A pause in the loop: what happens next, and where that is in the source."""

from functools import cache

import streamlit as st
from markupsafe import Markup

from agent.log import Log
from agent.turn import Turn
from agent.workbench import replay
from pages.ui import state
from pages.ui.text import highlight
from pages.ui.trace import Place, turn_html
from pages.ui.words import language, t
from pages.workbench.pieces import html


def live(turn: Turn) -> None:
    _source(turn)
    # The buttons come last. The chat scrolls to its end, so Next stays under the pointer.
    with st.container(horizontal=True, vertical_alignment="center"):
        state.resume_button(t("Next"), stepping=True)
        state.resume_button(t("Run to end"), main=False, stepping=False)
        st.html(html().next_phase(turn))


def saved(log: Log, number: int) -> None:
    """Step through a run that has already happened. This only reads the log."""
    turn, key = log.turns[number], f"replay-{log.id}-{number}"
    pauses = replay.pauses(log, turn)
    step = min(st.session_state.get(key, 0), len(pauses))
    ended = step == len(pauses)
    shown = turn if ended else replay.turn_at(log, turn, pauses[step])
    with st.container(horizontal=True, vertical_alignment="center"):
        go = st.session_state.update
        st.button(t("Back"), disabled=not step, on_click=go, args=({key: step - 1},))
        st.button(t("Next"), disabled=ended, on_click=go, args=({key: step + 1},), type="primary")
        st.html(html().run_ended(turn) if ended else html().next_phase(shown))
    with st.container(key="replay"):
        st.html(turn_html(shown, Place(f"replay-{log.id}", number, language(), links=False)))
    _source(shown)


def _source(turn: Turn) -> None:
    st.html(html().source(_highlighted(), replay.loop_source()[1], replay.current_lines(turn)))


@cache
def _highlighted() -> list[Markup]:
    return list(highlight("".join(replay.loop_source()[0]), "python").splitlines())
