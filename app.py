"""The web app: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages import chat, compare, inspector, knowledge, lessons, tools
from pages.ui import frame
from pages.ui.guard import Guard
from pages.ui.words import t


def pages() -> list[st.Page]:
    return [
        st.Page(chat.page, title=t("Chat"), url_path="chat", default=True),
        st.Page(inspector.page, title=t("Inspect"), url_path="inspect"),
        st.Page(compare.page, title=t("Compare"), url_path="compare"),
        st.Page(lessons.page, title=t("Lessons"), url_path="lessons"),
        st.Page(tools.page, title=t("Tools"), url_path="tools"),
        st.Page(knowledge.page, title=t("Knowledge"), url_path="knowledge"),
    ]


def main() -> None:
    frame.draw(pages)


app = st.App(main, middleware=[Middleware(Guard)], on_script_error=frame.on_error)
