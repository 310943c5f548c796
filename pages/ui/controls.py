"""What the user can do about a turn that has stopped: approve, step, move, continue, download."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent.events import Call, Decision, Json
from agent.log import Log
from agent.runner import Conversation
from agent.tool import Tool
from agent.toolbox import Toolbox
from agent.turn import Turn
from agent.workbench.replay import was_run_to_end
from pages.ui import choices, setup, startup, state
from pages.ui.arguments import argument_fields
from pages.ui.render import macros
from pages.ui.text import plain
from pages.ui.words import language, t
from pages.workbench import pieces, stepping, your_move


def draw(conversation: Conversation) -> None:
    turn = conversation.log.turn
    if conversation.storage_error:
        st.error(plain(conversation.storage_error))
    _origin(conversation.log)
    if turn.status != "answered" and not startup.needs_consent():
        _way_on(conversation)
    offer_sample_weather(turn, lambda: state.act(partial(conversation.ask, turn.question.text)))


def offer_sample_weather(turn: Turn, ask_again: Callable[[], object]) -> None:
    def use() -> None:
        choices.choose("sample_weather", True)
        ask_again()

    offered = any(result.offer == "sample_weather" for _, result in turn.results)
    if offered and not choices.get("sample_weather"):
        st.button(t("Use sample weather and ask again"), icon=":material/cloud_off:", on_click=use)


def downloads(turn: Turn) -> None:
    files = [file for _, result in turn.results for file in result.files]
    if not files:
        return
    with st.container(horizontal=True, key=f"downloads-{turn.position}"):
        for number, file in enumerate(files):
            st.download_button(
                plain(file.name),
                file.text,
                file.name,
                "application/octet-stream",  # an imported file must not open as one of our pages
                key=f"file-{turn.position}-{number}",
                icon=":material/download:",
                on_click="ignore",
            )


def _origin(log: Log) -> None:
    mark = pieces.html().origin(log, f"compare?c={log.id}", bool(choices.pinned()))
    if mark.strip():
        st.html(mark)


def _way_on(conversation: Conversation) -> None:
    log, shelf = conversation.log, setup.shelf()
    toolbox, everything = Toolbox(shelf.enabled), Toolbox(shelf.tools)
    missing = [call.name for call in log.turn.open_calls if call.name not in everything.tools]
    # Run to end holds for the rest of its turn, and leaves the switch on for the next.
    overrides: Json = {"stepping": False} if was_run_to_end(log) else {}
    if waiting := toolbox.waiting_for_approval(log):
        _approval(waiting[0], toolbox.tools[waiting[0].name], conversation, overrides)
    elif switched_off := [c.name for c in everything.waiting_for_approval(log)]:
        label = t("Switch on {tool} to review its call", tool=plain(switched_off[0]))
        st.button(label, on_click=choices.choose, args=(f"tool:{switched_off[0]}", True))
    elif log.turn.status == "needs_approval" and missing:  # Continue would close the call unrun
        _ask_for_tool(missing[0])
    elif log.turn.status == "paused":
        stepping.live(log.turn)
    elif (
        log.turn.status == "your_move" and log.turn.unanswered_request and setup.provider() == "you"
    ):
        move = your_move.form(log, toolbox.tools.values())
        if move and state.act(partial(conversation.resume, move=move), **overrides):
            st.rerun()
    else:
        state.resume_button(
            t("Retry") if log.turn.status == "failed" else t("Continue"), **overrides
        )


def _ask_for_tool(name: str) -> None:
    advice = t("To review the call, add its file under More settings.")
    st.info(f"{t('This page lacks the tool **{tool}**.', tool=plain(name))} {advice}")


def _approval(call: Call, tool: Tool, conversation: Conversation, overrides: Json) -> None:
    key = f"{conversation.log.id}-{call.id}"
    decision = None
    with st.container(border=True, key="approval"):
        st.html(macros("trace.html", language()).approval(call))
        buttons = st.container(horizontal=True, vertical_alignment="center")
        always = st.checkbox(t("Allow for this conversation"), key=f"always-{key}")
        if buttons.button(t("Approve"), f"approve-{key}", type="primary"):
            decision = Decision(call.id, True, always=always)
        with buttons.popover(t("Edit")), st.form(f"edit-{key}", border=False, width=420):
            edited = argument_fields(tool.parameters, key, call.arguments)
            if st.form_submit_button(t("Approve with changes")):
                changed = edited if edited != call.arguments else None
                decision = Decision(call.id, True, arguments=changed, always=always)
        with buttons.popover(t("Deny")), st.form(f"deny-{key}", border=False):
            reason = st.text_input(t("Reason, for the model"), key=f"reason-{key}")
            if st.form_submit_button(t("Deny the call")):
                decision = Decision(call.id, False, reason)
    if decision and state.act(partial(conversation.decide, decision), **overrides):
        st.rerun()
