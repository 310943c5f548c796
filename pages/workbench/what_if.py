"""The forms that change one thing in a run, and run on from there in a fork."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent import settings
from agent.events import Call, Event, Json
from agent.log import Log
from agent.models.providers import PROVIDERS
from agent.protocols.parsing import parse_json, to_json
from agent.storage import conversations, preferences
from agent.text import short
from agent.turn import Iteration, Turn
from agent.workbench import fork
from pages.ui import choices, setup, startup, state
from pages.ui.text import plain
from pages.ui.words import language, t, translate
from pages.workbench import inheritance


def draw(log: Log, turn: Turn, iteration: Iteration) -> None:
    if not setup.provider():
        st.info(t("A fork runs on from here, so choose a model in the sidebar first."))
        return
    here = {tool.name for tool in setup.shelf().tools}
    if lost := ", ".join(tool.name for tool in iteration.settings.tools if tool.name not in here):
        st.warning(t("A fork leaves out tools that this page lacks: {tools}", tools=plain(lost)))
    key = f"{log.id}-{iteration.position}"
    forms: dict[str, Callable[[], None]] = {}
    if iteration.calls:
        forms[t("The observation")] = partial(_observation, log, iteration, key)
        forms[t("The arguments")] = partial(_arguments, log, iteration, key)
    forms[t("The question")] = partial(_question, log, turn, iteration, key)
    forms[t("The model, tools or prompt")] = partial(_settings, log, iteration, key)
    options = list(forms)
    picked = st.segmented_control(
        t("Change"), options, default=options[0], required=True, key=f"change-{key}-{language()}"
    )
    forms[picked]()


def _observation(log: Log, iteration: Iteration, key: str) -> None:
    call = _pick_call(iteration, key)
    result = iteration.results.get(call.id)
    with st.form(f"observation-{key}-{call.id}", border=False):
        text = st.text_area(t("What the tool returned"), result.text if result else "")
        _submit(log, iteration, lambda: fork.with_observation(log, iteration, call, text))


def _arguments(log: Log, iteration: Iteration, key: str) -> None:
    call = _pick_call(iteration, key)
    if call.name not in {tool.name for tool in setup.shelf().tools}:
        st.info(
            t("{tool} is not among this page's tools, so it cannot run.", tool=plain(call.name))
        )
        return
    with st.form(f"arguments-{key}-{call.id}", border=False):
        label = t("The arguments, as JSON. The tool will run with them.")
        text = st.text_area(label, to_json(iteration.arguments(call)))
        _submit(
            log, iteration, lambda: fork.with_arguments(log, iteration, call, _json_object(text))
        )


def _question(log: Log, turn: Turn, iteration: Iteration, key: str) -> None:
    with st.form(f"question-{key}", border=False):
        text = st.text_area(t("The question"), turn.question.text)
        _submit(log, iteration, lambda: fork.with_question(log, turn, text))


def _settings(log: Log, iteration: Iteration, key: str) -> None:
    names, shelf = list(PROVIDERS), setup.shelf()
    provider = st.selectbox(
        t("Model"),
        names,
        names.index(setup.provider() or "custom"),
        format_func=lambda name: translate(language(), PROVIDERS[name].label),
        key=f"provider-{key}",
        width=320,
    )
    url = choices.get(f"url:{provider}") or settings.default_url(provider)
    model = f"model:{provider}"
    now = inheritance.in_the_sidebar(shelf) | inheritance.as_it_ran(log, iteration.settings)
    now["provider"] = setup.provider()
    now[model] = choices.get(model) or settings.default_model(provider, url)
    with st.form(f"settings-{key}-{provider}", border=False):
        wanted = {"provider": provider} | _settings_fields(now, model, shelf)
        changes = {name: value for name, value in wanted.items() if value != now[name]}
        if changes.keys() & {"provider", model}:  # a model's name means nothing without the other
            changes |= {"provider": provider, model: wanted[model]}
        _submit(log, iteration, lambda: fork.before_request(log, iteration), changes)


def _settings_fields(now: Json, model: str, shelf: setup.Shelf) -> Json:
    left, right = st.columns(2)
    protocols, tools = ["auto", "native", "steps"], [tool.name for tool in shelf.tools]
    wanted: Json = {
        model: left.text_input(t("Model name"), now[model]).strip(),
        "protocol": left.segmented_control(
            t("Protocol"), protocols, default=now["protocol"], required=True
        ),
    }
    on = right.multiselect(t("Tools"), tools, [name for name in tools if now[f"tool:{name}"]])
    wanted |= {f"tool:{name}": name in on for name in tools}
    wanted["system_prompt"] = right.text_area(t("System prompt"), now["system_prompt"], height=68)
    with st.expander(t("Tool descriptions"), type="compact"):
        for tool in (tool for tool in shelf.tools if now[f"tool:{tool.name}"]):
            name = f"description:{tool.name}"
            wanted[name] = st.text_input(plain(tool.name), now[name])
    return wanted


def _pick_call(iteration: Iteration, key: str) -> Call:
    calls = iteration.calls
    if len(calls) == 1:
        return calls[0]

    def label(n: int) -> str:
        return f"{n + 1}. {calls[n].name} {short(to_json(iteration.arguments(calls[n])), 60)}"

    return calls[st.selectbox(t("Call"), range(len(calls)), format_func=label, key=f"call-{key}")]


def _json_object(text: str) -> Json:
    try:
        arguments = parse_json(text)
    except ValueError as error:
        raise ValueError(t("The arguments are not valid JSON: {error}", error=error)) from error
    if not isinstance(arguments, dict):
        raise ValueError(t("The arguments must be a JSON object, in curly brackets."))
    return arguments


def _submit(
    log: Log, iteration: Iteration, make: Callable[[], list[Event]], changes: Json | None = None
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        submitted = st.form_submit_button(t("Fork and run"), type="primary")
        st.caption(t("The original stays as it is. The model is the one in the sidebar."))
    if not submitted:
        return
    try:
        events = make()
        setup.agent(**_model_of(changes or {}))  # so that a bad choice is refused before the fork
    except ValueError as error:
        st.error(plain(t(str(error))))
        return
    id = conversations.create(f"↳ {conversations.title(log.id).removeprefix('↳ ')}", events)
    if pins := choices.pinned() | inheritance.as_it_ran(log, iteration.settings) | (changes or {}):
        preferences.pin(id, pins)
    state.switch_to(id)
    if not startup.needs_consent():
        state.act(state.conversation().resume)
    state.go_to_page("chat")


def _model_of(changes: Json) -> Json:
    provider = changes.get("provider")
    return {"provider": provider, "base_url": choices.get(f"url:{provider}")} if provider else {}
