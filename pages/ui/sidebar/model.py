"""Choosing the provider and the model, and giving a key."""

from concurrent.futures import wait

import streamlit as st

from agent import keys, settings
from agent.faults import Fault, Problem
from agent.models import probe
from agent.models.providers import PROVIDERS, key_for
from pages.ui import choices, setup
from pages.ui.text import plain
from pages.ui.words import language, t, translate


def draw() -> None:
    labels = {name: translate(language(), preset.label) for name, preset in PROVIDERS.items()}
    with st.container(gap="xsmall"):
        name = choices.widget(
            st.selectbox,
            t("Model"),
            "provider",
            None,
            options=list(PROVIDERS),
            format_func=labels.get,
            placeholder=t("Choose a model"),
        )
        if name == "builtin":
            st.caption(t("A small model on your CPU. It is slow and makes mistakes."))
        elif name and name != "you":
            _endpoint(name)


def _endpoint(provider: str) -> None:
    try:
        url, problem = setup.base_url(provider), ""
    except ValueError as error:
        url, problem = "", str(error)
    needs_key = url.startswith("https") and not key_for(url)
    model = _model_name(provider, url, ask_server=bool(url) and not needs_key)
    opened = st.session_state.setdefault(f"incomplete-{provider}", needs_key or not url)
    panel = st.expander(
        t("Connection"), opened, key=f"link-{provider}", type="compact", on_change="rerun"
    )
    if not panel.open:
        return
    with panel:
        default = settings.default_url(provider) or "https://…/v1"
        choices.widget(st.text_input, t("Base URL"), f"url:{provider}", "", placeholder=default)
        if problem:
            st.caption(plain(t(problem)))
            return
        _key(url)
        if st.button(t("Test connection")):
            _test(url, model)


def _model_name(provider: str, url: str, ask_server: bool) -> str:
    name = f"model:{provider}"
    current: str = choices.get(name) or settings.default_model(provider, url)
    listed: list[str] = []
    if ask_server:
        future = probe.model_names(url, key_for(url))
        wait([future], timeout=0 if current else 3)
        listed = future.result() if future.done() and not future.exception() else []
    if listed and not current:
        choices.choose(name, current := listed[0])
    key = f"{name}:{current}"
    st.selectbox(
        t("Model name"),
        list(dict.fromkeys(filter(None, [current, *listed]))),
        key=key,
        on_change=lambda: choices.choose(name, st.session_state[key]),
        accept_new_options=True,
        placeholder=t("Type a model's name"),
        label_visibility="collapsed",
    )
    return current


def _key(url: str) -> None:
    def take() -> None:
        keys.give(url, st.session_state[f"key-{url}"])
        st.session_state[f"key-{url}"] = ""  # so that it is never sent back to the browser

    st.text_input(
        t("API key"),
        key=f"key-{url}",
        type="password",
        on_change=take,
        autocomplete="off",
        placeholder=t("A key is set") if key_for(url) else "",
        help=t("Sent only to this URL, and kept until Glassloop ends. To keep it, use .env."),
    )


def _test(url: str, model: str) -> None:
    probe.model_names.cache_clear()
    wait([probe.model_names(url, key_for(url))], timeout=0.5)
    try:
        if not model:
            probe.model_names(url, key_for(url)).result()
            raise Fault(Problem.NO_MODEL)
        probe.say_hello(url, key_for(url), model)
    except Fault as fault:
        detail = plain(keys.redact(fault.detail)[:300])
        st.error(f"{t(fault.problem.cause)} {t(fault.problem.advice)}\n\n{detail}")
    else:
        st.success(t("Connected: {model} replied.", model=plain(model)))
