"""The interface in English and Chinese. The English sentence is its own key."""

import json
from functools import cache
from pathlib import Path

import streamlit as st

LANGUAGES = {"en": "English", "zh": "中文"}


def language() -> str:
    """The one chosen in the sidebar, or else the browser's."""
    chosen: str | None = st.session_state.get("choices", {}).get("language")
    return chosen or ("zh" if (st.context.locale or "").startswith("zh") else "en")


def t(text: str, /, **values: object) -> str:
    return translate(language(), text, **values)


def translate(language: str, text: str, /, **values: object) -> str:
    translated = catalog(language).get(text, text)
    return translated.format(**values) if values else translated


@cache
def catalog(language: str) -> dict[str, str]:
    files = sorted((Path(__file__).parent / "locales" / language).glob("*.json"))
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}
