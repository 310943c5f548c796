"""The settings that are one click deeper."""

import os

import streamlit as st

from agent import settings
from agent.models import builtin
from pages.ui import choices, setup
from pages.ui.text import plain
from pages.ui.words import LANGUAGES, language, t


def draw() -> None:
    panel = st.expander(t("More settings"), key="more-settings", on_change="rerun")
    if panel.open:
        with panel:
            _protocol()
            choices.widget(st.text_area, t("System prompt"), "system_prompt", "")
            _structured_answer()
            _path(t("Tool file"), "tool_file", "my_tools.py")
            _path(t("MCP config"), "mcp_config", "mcp.json")
            _model_details()
            _choice(t("Language"), "language", language(), LANGUAGES)


def _protocol() -> None:
    names = {name: name for name in ("auto", "native", "steps")}
    about = t("native: function calling. steps: JSON steps, taught in the prompt.")
    if _choice(t("Protocol"), "protocol", "auto", names, about) != "native":
        choices.widget(st.toggle, t("One step per request"), "one_step", False)
    about = t("Pause before each phase of the loop.")
    choices.widget(st.toggle, t("Step through"), "stepping", False, help=about)


def _structured_answer() -> None:
    about = t("With a JSON Schema here, every answer is checked against it.")
    if choices.widget(st.text_area, t("Answer schema"), "schema", "", help=about).strip():
        example = '[{"question": "…", "answer": {…}}]'
        choices.widget(st.text_area, t("Example answers"), "examples", "", placeholder=example)
        try:
            setup.structured_answer()
        except ValueError as error:
            st.error(plain(str(error)))


def _path(label: str, name: str, example: str) -> None:
    from_environment = os.environ.get(f"GLASSLOOP_{name.upper()}")
    choices.widget(st.text_input, label, name, "", placeholder=from_environment or example)


def _model_details() -> None:
    provider = setup.provider()
    if provider == "builtin":
        label = t("GGUF file or hub reference")
        choices.widget(st.text_input, label, "model:builtin", "", placeholder=builtin.DEFAULT_MODEL)
    elif provider:
        _context_size(provider)


def _context_size(provider: str) -> None:
    try:
        default = settings.default_context(provider)
    except ValueError as error:
        st.error(plain(str(error)))
        return
    label, name = t("Context size, in tokens"), f"context:{provider}"
    choices.widget(st.number_input, label, name, default, min_value=512, step=1024)


def _choice(label: str, name: str, default: str, labels: dict[str, str], about: str = "") -> str:
    options = {"options": list(labels), "format_func": labels.get, "required": True}
    return str(
        choices.widget(st.segmented_control, label, name, default, help=about or None, **options)
    )
