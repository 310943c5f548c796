"""The Lessons page: one lesson at a time, with its real code and a button that runs it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from agent.lessons import mistakes
from pages.lessons import basics, breaking, code, exercises, running
from pages.lessons.lesson import Lesson, Mistake, Trial
from pages.ui import setup, startup
from pages.ui.live import LiveTurn
from pages.ui.render import asset
from pages.ui.words import t

Part = tuple[str, Callable[[], LiveTurn | None]]  # a title, and what draws it


def page() -> None:
    st.html(f"<style>{asset('lessons.css')}</style>")
    parts = _parts()
    with st.container(key="lesson"):
        number = _choose([title for title, _ in parts])
        notice = st.empty()
        with st.container(key=f"part-{number}"):
            live = parts[number - 1][1]()
    if not setup.provider():
        notice.info(t("To run a lesson, choose a model in the sidebar."))
    if live:
        live.follow()
    startup.draw(notice, chat_is_empty=False)


def _parts() -> list[Part]:
    parts: list[Part] = [(one.title, partial(_lesson, one)) for one in basics.lessons()]
    for mistake in breaking.five_mistakes():
        parts.append((t("Break it: {title}", title=mistake.title), partial(_mistake, mistake)))
    return [
        *parts,
        (t("Break it: {title}", title=breaking.failing_tool().title), _failing_tool),
        (t("Three exercises"), exercises.draw),
        (t("The whole idea in one file"), exercises.minimal_agent),
    ]


def _choose(titles: list[str]) -> int:
    """The number of the open part. It is in the URL, so that a teacher can link to it."""
    numbers = {str(number): number for number in range(1, len(titles) + 1)}
    held: int = st.session_state.get("lesson-number", 1)
    number = numbers.get(st.query_params.get("lesson", ""), held)
    st.session_state["lesson-number"] = number

    def button(label: str, to: int, **options: Any) -> None:
        go = partial(st.query_params.update, lesson=str(to))
        st.button(label, disabled=str(to) not in numbers, on_click=go, **options)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.header(f"{number}\\. {titles[number - 1]}", anchor=False)
        with st.container(horizontal=True, width="content", gap="xsmall"):
            with st.popover(t("Contents"), key=f"contents-{number}"), st.container(gap=None):
                for other, title in enumerate(titles, 1):
                    button(f"{other}\\. {title}", other, type="tertiary", key=f"to-{other}")
            button(t("Previous"), number - 1, key="lesson-back")
            button(t("Next lesson"), number + 1, key="lesson-next")
    return number


def _lesson(lesson: Lesson) -> LiveTurn | None:
    st.write(lesson.text)
    return _run_and_code(lesson)


def _failing_tool() -> LiveTurn | None:
    st.write(breaking.failing_tool().text)
    with st.container(horizontal=True):
        broken = st.toggle(t("Make `calculate` fail"), True, "lesson-broken")
        spare = st.toggle(t("Offer `multiply` as a spare"), False, "lesson-spare")
    return _run_and_code(breaking.failing_tool(broken, spare))


def _run_and_code(lesson: Lesson) -> LiveTurn | None:
    trial, busy = lesson.trial, running.is_running(lesson.trial)
    with st.container(horizontal=True, vertical_alignment="center"):
        key = running.question_key(trial)
        st.text_input(t("Question"), trial.question, key=key, label_visibility="collapsed")
        running.buttons(trial, t("Run"), busy)
    if running.needs_a_model(trial):
        st.info(t("When you are the model you write no steps. Choose another model for this one."))
    live = running.trace(trial)
    for function in lesson.code:
        code.show(function)
    return _to_follow(live, busy)


def _mistake(mistake: Mistake) -> LiveTurn | None:
    st.write(mistake.text)
    wrong, right = mistake.wrong, mistake.right
    busy = running.is_running(wrong) or running.is_running(right)  # the page follows one at a time
    with st.container(key="pair"):
        left, beside = st.columns(2)
        with left:
            first = _side(wrong, right, t("Run the mistake"), "error", busy)
        with beside:
            second = _side(right, wrong, t("Run the fix"), "tool", busy)
    if wrong.script:
        with st.expander(t("The helpers in this code")):
            st.write(t("`ask` sends the messages to the model, and returns its reply."))
            st.write(
                t(
                    "A model without function calling is asked for the steps of lesson 7, and "
                    "`ask` returns its TOOL step in the form of a function call."
                )
            )
            for function in (mistakes.calls, mistakes.result, wrong.tools[0].function):
                code.show(function)
    return _to_follow(first or second, busy)


def _to_follow(live: LiveTurn | None, was_busy: bool) -> LiveTurn | None:
    if was_busy and not live:  # it ended while the page was drawn, so the buttons are outdated
        st.rerun()
    return live


def _side(trial: Trial, other: Trial, label: str, colour: str, busy: bool) -> LiveTurn | None:
    with st.container(horizontal=True):
        running.buttons(trial, label, busy, main=colour == "error")
    own, others = (one.script or one.tools[0].function for one in (trial, other))
    code.show(own, others, colour)
    return running.trace(trial)
