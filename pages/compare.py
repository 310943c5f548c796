"""The Compare page: two runs side by side."""

import streamlit as st

from agent.log import Log
from agent.registry import open_conversation
from agent.storage import conversations
from agent.turn import Turn
from agent.workbench.compare import changed_descriptions, first_difference
from pages.ui import state
from pages.ui.trace import Place, live_parts
from pages.ui.words import language, t
from pages.workbench import pieces

LISTED = 100  # an older conversation is listed once it is opened from the sidebar


def page() -> None:
    current = state.conversation().log
    titles = _titles(current)
    if not titles:
        st.info(t("Nothing to compare yet. Ask a question, then fork it under Inspect, What if…"))
        return
    second = current.id if current.id in titles else next(iter(titles))
    first = _original(current) or next((id for id in titles if id != second), second)
    forked_at = sum(turn.position < current.own_from for turn in current.turns) - 1
    turn = forked_at if _original(current) else None
    left, right = st.columns(2)
    with left:
        a = _pick("a", titles, first, turn)
    with right:
        b = _pick("b", titles, second, turn)
    _compare((a[0], b[0]), (a[1], b[1]))


def _compare(turns: tuple[Turn, Turn], traces: tuple[str, str]) -> None:
    difference = first_difference(*turns)
    st.html(pieces.html().difference(difference))
    for column, trace, moment in zip(
        st.columns(2), traces, difference or (None, None), strict=True
    ):
        column.html(pieces.html().marked(trace, moment))
    if all(turn.iterations for turn in turns):
        prices = [pieces.price(turn.iterations) for turn in turns]
        st.html(pieces.html().totals(turns, prices, changed_descriptions(*turns)))


def _original(log: Log) -> str:
    """The id of the conversation that this one was forked from, if that still exists."""
    source = log.copied.source if log.copied and log.copied.how == "fork" else ""
    return source if conversations.title(source) else ""


def _titles(current: Log) -> dict[str, str]:
    linked = [current.id, _original(current), *map(st.query_params.get, ("a", "b"))]
    titles = {id: title for id in linked if id and (title := conversations.title(id))}
    return dict(conversations.recent(LISTED)) | titles


def _pick(side: str, titles: dict[str, str], id: str, turn: int | None) -> tuple[Turn, str]:
    """The chosen run, and its trace."""
    key, linked = f"compare-{side}", st.query_params.get(side, "")
    st.session_state[key] = id = linked if linked in titles else id

    def change() -> None:
        st.query_params.pop(f"turn_{side}", None)
        st.query_params[side] = st.session_state[key]

    with st.container(horizontal=True):
        st.selectbox(
            t("Run {side}", side=side.upper()),
            list(titles),
            format_func=lambda id: f"{titles[id]} · {id[:4]}",  # forks share a title
            key=key,
            on_change=change,
        )
        # Held in the session, or it would be read from the database at every click.
        held = st.session_state[f"held-{side}"] = open_conversation(id)
        log, last = held.log, len(held.log.turns) - 1
        number = (
            pieces.pick_turn(log, f"turn_{side}", last if turn is None else turn) if last else 0
        )
    parts = live_parts(log, Place(log.id, number, language()), held.running and number == last)
    return log.turns[number], "".join(parts)
