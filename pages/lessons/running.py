"""A trial on the page: its Run button, its trace, and the buttons that move it on.

Each has a conversation of its own, so a lesson's settings never reach the chat.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from agent.events import Json, Raw
from agent.lessons import bench
from agent.registry import open_conversation
from agent.runner import Agent, Conversation
from pages.lessons.lesson import Trial
from pages.ui import controls, setup, startup, state
from pages.ui.live import LiveTurn
from pages.ui.text import plain
from pages.ui.words import t
from pages.workbench import your_move

# What a lesson runs with, whatever the sidebar says, unless it sets one of these itself.
BASE: Json = {
    "system_prompt": "",
    "one_step": False,
    "max_iterations": 8,
    "answer_schema": None,
    "examples": (),
    "failing_tool": "",
    "stepping": False,
}


def latest(trial: Trial) -> Conversation | None:
    """The trial's last run in this tab, unless it has since been deleted or taken further."""
    found: Conversation | None = st.session_state.get(f"lesson-{trial.key}")
    return found if found and len(found.log.turns) == 1 else None


def is_running(trial: Trial) -> bool:
    return bool((conversation := latest(trial)) and conversation.running)


def buttons(trial: Trial, label: str, busy: bool, main: bool = True) -> None:
    """Run and Stop. They are above the trace, so that they stay put while it grows."""
    unable = busy or not setup.provider() or startup.needs_consent() or needs_a_model(trial)
    st.button(
        label,
        f"run-{trial.key}",
        type="primary" if main else "secondary",
        icon=":material/play_arrow:",
        disabled=unable,
        on_click=start,
        args=(trial,),
    )
    if (conversation := latest(trial)) and conversation.running:
        st.button(
            t("Stop"), f"stop-{trial.key}", icon=":material/stop:", on_click=conversation.stop
        )
    else:
        st.empty()


def needs_a_model(trial: Trial) -> bool:
    """A person picks calls from a form, and so writes no steps."""
    return setup.provider() == "you" and trial.settings.get("protocol") == "steps"


def start(trial: Trial) -> None:
    def ask(agent: Agent) -> None:
        conversation = bench.conversation(trial.script) if trial.script else open_conversation()
        conversation.ask(st.session_state.get(question_key(trial), trial.question), agent)
        if agent.settings.stepping:  # go straight to the pause that the lesson is about
            conversation.join()
            conversation.resume(agent)
        st.session_state[f"lesson-{trial.key}"] = conversation

    if not is_running(trial):
        _act(trial, ask)


def question_key(trial: Trial) -> str:
    return f"question-{trial.key}-{trial.question}"  # a new language brings its own question


def trace(trial: Trial) -> LiveTurn | None:
    """Draw the last run. Returns it if it is still going, for the page to follow."""
    # Fixed slots: otherwise parts of the run before would linger while this one is followed.
    above, below = st.container(gap=None), st.empty()
    if not (conversation := latest(trial)):
        return None
    with above:
        live = LiveTurn(conversation, 0, links=not trial.script)
    if live.running:
        return live
    with below.container():
        if conversation.storage_error:
            st.error(plain(conversation.storage_error))
        _next_move(trial, conversation)
    return None


def _next_move(trial: Trial, conversation: Conversation) -> None:
    log, turn = conversation.log, conversation.log.turn
    seen = len(log.events)

    def resume(move: Raw | None = None) -> None:
        if len(log.events) == seen:  # a double click does nothing
            _act(trial, partial(conversation.resume, move=move))

    if turn.status == "your_move":
        if move := your_move.form(log, trial.tools):
            resume(move)
            st.rerun()
    elif turn.status == "paused":
        label = t("Run the tool") if turn.open_calls else t("Send the result back")
        st.button(label, f"next-{trial.key}-{seen}", type="primary", on_click=resume)
    elif turn.iterations and (found := trial.findings(log).strip()):
        st.html(found)
    controls.offer_sample_weather(turn, partial(start, trial))


def _act(trial: Trial, action: Callable[[Agent], None]) -> None:
    state.act(lambda agent: action(replace(agent, tools=trial.tools)), **BASE | trial.settings)
