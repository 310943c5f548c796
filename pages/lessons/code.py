"""Source code on the page, read from the functions that really run."""

import difflib
import inspect
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.lessons.findings import html
from pages.ui.text import highlight

Function = Callable[..., Any]


def show(function: Function, beside: Function | None = None, colour: str = "tool") -> None:
    """With `beside`, the lines that the other function does not have are marked."""
    source = inspect.getsource(function)
    marked = _own_lines(source, inspect.getsource(beside)) if beside else []
    show_text(f"{function.__module__.replace('.', '/')}.py", source, marked, colour)


def show_text(path: str, source: str, marked: list[int], colour: str = "tool") -> None:
    st.html(html().source(path, highlight(source, "python").splitlines(), marked, colour))


def _own_lines(source: str, other: str) -> list[int]:
    changes = difflib.SequenceMatcher(None, source.splitlines(), other.splitlines()).get_opcodes()
    lines = [n for kind, start, end, _, _ in changes if kind != "equal" for n in range(start, end)]
    return [n for n in lines if n]  # the names differ too, and that is beside the point
