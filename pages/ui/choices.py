"""What is chosen in the sidebar. Each tab has its own, starting from the last ones saved."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from agent import settings
from agent.events import Json
from agent.models.providers import environment_url
from agent.storage import preferences

load_env_once = cache(settings.load_env)


def get(name: str, default: Any = None) -> Any:
    return pinned().get(name, everything().get(name, default))


def choose(name: str, value: Any) -> None:
    if name in pinned():
        pinned()[name] = value
        preferences.pin(st.session_state.conversation.log.id, pinned())
    else:
        everything()[name] = value
        if _is_safe_to_save(name, value):
            preferences.save({name: value})


def _is_safe_to_save(name: str, value: Any) -> bool:
    """A base URL that is refused may hold a key."""
    if name.startswith("url:") and value:
        try:
            settings.checked_url(value)
        except ValueError:
            return False
    return True


def pinned() -> Json:
    """What the open conversation changed when it was forked. The sidebar shows these instead."""
    values: Json = st.session_state.get("pinned", {})
    return values


def widget(draw: Callable[..., Any], label: str, name: str, default: Any, **options: Any) -> Any:
    """Draw a widget that shows, and changes, the choice with this name."""
    key, value = f"choice-{name}", get(name, default)
    if st.session_state.get(key, value) != value:  # changed by something other than this widget
        st.session_state[key] = value
    # The choice is the widget's default too. A browser that is still loading can miss the line
    # above, and would then report some other default as the user's new choice.
    if draw == st.selectbox:
        options["index"] = options["options"].index(value) if value else None
    else:
        options["default" if draw == st.segmented_control else "value"] = value
    return draw(label, key=key, on_change=lambda: choose(name, st.session_state[key]), **options)


def everything() -> Json:
    if "choices" not in st.session_state:
        load_env_once()
        st.session_state.choices = _saved()
    choices: Json = st.session_state.choices
    return choices


def _saved() -> Json:
    """The saved choices, except for the model when `.env` has since named another."""
    saved = preferences.load()
    provider = settings.default_provider()
    environment = [provider, environment_url(), os.environ.get("OPENAI_MODEL")]
    if provider and saved.get("environment") != environment:
        newer = {"environment": environment, "provider": provider}
        newer |= {f"url:{provider}": "", f"model:{provider}": ""}
        preferences.save(newer)
        saved |= newer
    return saved
