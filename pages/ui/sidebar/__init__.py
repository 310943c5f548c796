"""The sidebar. What a first-time user does not need is one click deeper."""

import streamlit as st

from agent.events import Settings
from pages.ui import choices
from pages.ui.sidebar import conversations, model, more, tools
from pages.ui.words import t


def draw() -> None:
    model.draw()
    tools.draw()
    label, default = t("Max iterations"), Settings.max_iterations
    choices.widget(st.number_input, label, "max_iterations", default, min_value=1, max_value=200)
    more.draw()
    conversations.draw()
