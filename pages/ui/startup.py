"""The built-in model's download: the size first, then progress."""

from concurrent.futures import wait
from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agent import warmup
from agent.models import builtin
from pages.ui import choices, setup
from pages.ui.render import macros
from pages.ui.text import plain
from pages.ui.welcome import download_notice
from pages.ui.words import language, t


def model() -> str:
    """The built-in model's name, if it is the one chosen."""
    chosen = choices.get("model:builtin") or builtin.DEFAULT_MODEL
    return chosen if setup.provider() == "builtin" else ""


def needs_consent() -> bool:
    """Nothing is downloaded until the user has seen the size and said yes."""
    return bool(model()) and model() not in warmup.startups and not builtin.is_downloaded(model())


def draw(slot: DeltaGenerator, chat_is_empty: bool) -> None:
    """Call this last in the page: it keeps drawing until the model is ready."""
    if not (name := model()):
        return
    if needs_consent():
        with slot.container():
            st.info(download_notice(name))
            st.button(t("Download the model"), type="primary", on_click=warmup.start, args=(name,))
        return
    if name not in warmup.startups:
        warmup.start(name)
    startup = warmup.startups[name]
    while not wait([startup.done], 0.25).done:
        slot.html(macros("trace.html", language()).progress(startup.progress))
    slot.empty()
    if error := startup.done.exception():
        with slot.container():
            st.error(f"{t('The built-in model could not start.')} {plain(str(error))}")
            st.button(t("Try again"), on_click=warmup.start, args=(name,))
    elif chat_is_empty:  # otherwise the cache holds this conversation, which is worth more
        with suppress(ValueError):
            warmup.read_prompt(setup.agent())
