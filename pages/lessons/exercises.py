"""Three exercises, and the whole idea in one file."""

from pathlib import Path

import streamlit as st

from agent.lessons.tools import count_letter
from pages.lessons import code
from pages.ui import state
from pages.ui.words import t

MINIMAL_AGENT = "examples/minimal_agent.py"


def draw() -> None:
    st.subheader(t("Try three kinds of question"), anchor=False)
    st.write(
        t(
            "In the chat, ask one question that needs no tool, one that needs one tool, and one "
            "whose second call depends on the first. Before each, write down how many iterations "
            "you expect. Were you right?"
        )
    )
    st.subheader(t("Add a tool"), anchor=False)
    st.write(
        t(
            "Save this function as `my_tools.py`, and put its path in **Tool file**, under "
            "**More settings**. Get the model to call it. Then write a tool of your own, and read "
            "its schema on the Tools page."
        )
    )
    code.show(count_letter)
    st.subheader(t("Handle a failure"), anchor=False)
    st.write(
        t(
            "Make your tool fail on some input, first with `raise ValueError('no')`, then with a "
            "message that says what to send instead. Ask the same question each time. Which "
            "message helps the model to recover?"
        )
    )
    if st.button(t("Open a new chat"), type="primary"):
        state.switch_to(None)
        state.go_to_page("chat")


def minimal_agent() -> None:
    st.write(
        t(
            "No framework, and nothing from Glassloop: only the `openai` package. It needs a "
            "model with function calling. Can you find where it avoids each of the five mistakes?"
        )
    )
    source = (Path(__file__).parents[2] / MINIMAL_AGENT).read_text("utf-8")
    st.download_button(t("Download"), source, "minimal_agent.py", on_click="ignore")
    code.show_text(MINIMAL_AGENT, source, [])
