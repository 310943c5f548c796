"""An empty chat: choosing a first model, and questions to try."""

from collections.abc import Callable

import streamlit as st

from agent import keys, warmup
from agent.models import builtin
from agent.models.providers import PROVIDERS
from pages.ui import choices, setup
from pages.ui.words import t
from pages.workbench import share


def draw(ask: Callable[[str], None]) -> None:
    st.header(t("Watch an agent work"), anchor=False)
    st.write(t("The model decides, the code executes, the result goes back, the loop repeats."))
    if setup.provider():
        _examples(ask)
    else:
        left, right = st.columns(2, border=True)
        with left:
            _paste_a_key()
        with right:
            _built_in()
    _without_a_model()


def _without_a_model() -> None:
    with st.container(gap=None):
        if setup.provider() == "you":
            st.caption(t("You are the model. Ask a question, then choose each move yourself."))
        elif not setup.provider():
            label, icon = t("Be the model yourself: no key, no download"), ":material/person:"
            st.button(
                label, icon=icon, type="tertiary", on_click=choices.choose, args=("provider", "you")
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(t("Recordings of the built-in model:"), width="content")
            share.recording_buttons()


def _examples(ask: Callable[[str], None]) -> None:
    examples = [
        t("What is 15% of 2,480?"),
        t("Is it warmer in London or in Paris?"),
        t("What time is it in Sydney?"),
    ]
    with st.container(horizontal=True):
        for example in examples:
            st.button(example, on_click=ask, args=(example,))


def _paste_a_key() -> None:
    def use() -> None:
        name, key = st.session_state["first-provider"], st.session_state["first-key"]
        if key.strip():
            keys.give(PROVIDERS[name].base_url, key)
            choices.choose("provider", name)

    hosted = {name: p.label for name, p in PROVIDERS.items() if p.base_url.startswith("https")}
    st.subheader(t("Paste a key"), anchor=False)
    with st.form("first-key-form", border=False, clear_on_submit=True):
        st.selectbox(
            t("Provider"), list(hosted), format_func=hosted.__getitem__, key="first-provider"
        )
        st.text_input(t("API key"), type="password", key="first-key", autocomplete="off")
        st.form_submit_button(t("Use this key"), on_click=use)


def _built_in() -> None:
    def use() -> None:
        choices.choose("provider", "builtin")
        warmup.start(builtin.DEFAULT_MODEL)

    st.subheader(t("No key needed"), anchor=False)
    st.write(
        t("A real model that runs on your CPU. It is small, so it is slow and makes mistakes.")
    )
    st.write(download_notice(builtin.DEFAULT_MODEL))
    st.button(t("Use the built-in model"), type="primary", on_click=use)


def download_notice(model: str) -> str:
    if builtin.is_downloaded(model):
        return t("It is already on this computer.")
    if model != builtin.DEFAULT_MODEL:
        return t("This model is not on this computer yet, and may be several GB to download.")
    return t("It is a one-time download of {size:.1f} GB.", size=builtin.DOWNLOAD_BYTES / 1e9)
