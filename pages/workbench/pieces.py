"""Small things that several parts of the workbench draw."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import streamlit as st

from agent.events import Json
from agent.log import Log
from agent.protocols.parsing import to_json
from agent.text import short
from agent.turn import Iteration
from agent.workbench.cost import cost
from pages.ui.render import macros
from pages.ui.words import language, t

MESSAGES_SHOWN = 40
MOST_BUTTONS = 10


def html() -> Any:
    return macros("workbench.html", language())


def messages(body: Json, old: int, key: str) -> None:
    """A request's messages. The first `old` were in the request before it too."""
    rows = [(number, *_parts(message)) for number, message in enumerate(body["messages"], 1)]
    if len(rows) > MESSAGES_SHOWN:
        label = t("Show all {count} messages", count=len(rows))
        if not st.toggle(label, key=f"all-messages-{key}"):
            rows = [rows[0], *rows[1 - MESSAGES_SHOWN :]]
    st.html(html().messages(rows, old))


def _parts(message: Json) -> tuple[str, str, list[str]]:
    """The role, the content, and each other field. An imported message may hold anything."""
    content = message.get("content") or ""
    others = [f"{k}: {to_json(v)}" for k, v in message.items() if k not in ("role", "content")]
    return (
        str(message.get("role")),
        content if isinstance(content, str) else to_json(content),
        others,
    )


def price(iterations: Sequence[Iteration]) -> str:
    dollars = cost(iterations)
    if dollars is None:
        return t("unknown")
    return f"${dollars:.2f}" if dollars >= 1 else f"${Decimal(f'{dollars:.3g}'):f}"


def pick_turn(log: Log, parameter: str, default: int) -> int:
    """The index of a turn, chosen by its question."""

    def label(number: int) -> str:
        return f"{number}. {short(log.turns[number - 1].question.text, 80)}"

    count = len(log.turns)
    return _pick(st.selectbox, t("Question"), log.id, parameter, count, default, label)


def pick_iteration(count: int, key: str) -> int:
    if count > MOST_BUTTONS:
        return _pick(st.selectbox, t("Iteration"), key, "iteration", count, 0, str, width=120)
    return _pick(
        st.segmented_control, t("Iteration"), key, "iteration", count, 0, str, required=True
    )


def _pick(
    draw: Callable[..., Any],
    label: str,
    key: str,
    parameter: str,
    count: int,
    default: int,
    name: Callable[[int], str],
    **options: Any,
) -> int:
    """The choice lives in the URL, counted from 1, so that links and reloads find it."""
    linked = st.query_params.get(parameter, "")[:9]
    number = min(max(int(linked) if linked.isdecimal() else default + 1, 1), count)
    key = f"{parameter}-{key}"
    st.session_state[key] = number

    def change() -> None:
        st.query_params.pop("iteration", None)
        st.query_params[parameter] = str(st.session_state[key])

    draw(label, range(1, count + 1), format_func=name, key=key, on_change=change, **options)
    return number - 1
