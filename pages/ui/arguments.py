"""A form field for each of a tool's parameters."""

from contextlib import suppress

import streamlit as st

from agent.events import Json
from agent.protocols.parsing import parse_json, to_json
from pages.ui.text import plain

LONG_FIELDS = ("body", "code")


def argument_fields(parameters: Json, key: str, given: Json | None = None) -> Json:
    """Draw the fields, and return what is in them. The tool's own validation judges it later."""
    arguments = dict(given or {})  # what is not touched stays exactly as it was
    for name, schema in parameters.get("properties", {}).items():
        value = arguments.get(name, "")
        text = value if isinstance(value, str) else to_json(value)
        draw = st.text_area if name in LONG_FIELDS or "\n" in text else st.text_input
        typed = draw(plain(name), text, key=f"{key}-{name}", placeholder=schema.get("description"))
        if typed and typed != text:
            arguments[name] = _value(typed, schema)
        elif text and not typed:
            del arguments[name]
    return arguments


def _value(typed: str, schema: Json) -> object:
    kinds = (option.get("type", "") for option in schema.get("anyOf", [schema]))
    if not any("string" in kind for kind in kinds):  # a kind may be a list of kinds
        with suppress(ValueError):
            return parse_json(typed)
    return typed
