"""Be the model: read the request, and reply. The real loop and the real tools do the rest."""

from collections.abc import Iterable

import streamlit as st

from agent.events import Raw
from agent.keys import redact
from agent.log import Log
from agent.protocols.parsing import to_json
from agent.tool import Tool
from agent.workbench.requests import as_sent
from pages.ui import setup
from pages.ui.arguments import argument_fields
from pages.ui.text import plain
from pages.ui.words import t
from pages.workbench import pieces


def form(log: Log, tools: Iterable[Tool]) -> Raw | None:
    """The learner's reply, once it has been submitted."""
    key = f"move-{log.id}-{len(log.events)}"  # a click on an outdated form then does nothing
    with st.container(border=True, key=key):
        left, right = st.columns([5, 4])
        with left:
            st.markdown(f"**{t('You are the model. This request is all that you know.')}**")
            pieces.messages(*as_sent(log, log.iteration), key)
        with right:
            tool = _pick({tool.name: tool for tool in tools}, key)
            with st.form(f"{key}-{tool.name if tool else ''}", border=False):
                return _call(tool, key, len(log.call_ids) + 1) if tool else _answer(key)


def _pick(tools: dict[str, Tool], key: str) -> Tool | None:
    labels = {"": t("Answer")} | {name: plain(name) for name in tools}
    picked = st.pills(
        t("Your move: answer, or call a tool"),
        list(labels),
        default="",
        format_func=labels.__getitem__,
        key=f"{key}-pick",
        required=True,
    )
    return tools.get(picked)


def _call(tool: Tool, key: str, number: int) -> Raw | None:
    st.caption(plain(setup.description(tool)))
    arguments = argument_fields(tool.parameters, f"{key}-{tool.name}")
    if not st.form_submit_button(t("Call the tool"), type="primary"):
        return None
    call = {"id": f"you{number}", "name": tool.name, "arguments": redact(to_json(arguments))}
    return Raw(calls=(call,), finish="tool_calls")


def _answer(key: str) -> Raw | None:
    text = st.text_area(t("Your answer"), key=f"{key}-answer")
    if not st.form_submit_button(t("Give the answer"), type="primary"):
        return None
    if not text.strip():
        st.warning(t("Write an answer first."))
        return None
    return Raw(redact(text), finish="stop")
