"""The sidebar. What a first-time user does not need is one click deeper."""

import streamlit as st

from pages.ui import choices
from pages.ui.sidebar import conversations, model, more, tools
from pages.ui.words import t


def draw() -> None:
    model.draw()
    tools.draw()
    choices.widget(
        st.number_input, t("Max iterations"), "max_iterations", 10, min_value=1, max_value=200
    )
    more.draw()
    conversations.draw()
