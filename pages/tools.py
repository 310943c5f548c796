"""The Tools page: what you wrote, what the model sees of it, and a way to call it by hand."""

import inspect
import json

import streamlit as st

from agent.events import Call, Json, Question, Raw, Reply, Request, Settings
from agent.keys import redact
from agent.log import Log
from agent.tool import Tool
from agent.toolbox import Toolbox
from pages.ui import choices, controls, setup
from pages.ui.arguments import argument_fields
from pages.ui.render import macros
from pages.ui.text import plain
from pages.ui.words import language, t


def page() -> None:
    tools = {tool.name: tool for tool in setup.shelf().tools}
    st.header(t("Tools"), anchor=False)
    st.write(t("A tool is a function. The model never sees its code, only its schema."))
    tool = tools[st.selectbox(t("Tool"), list(tools), width=320)]
    left, right = st.columns([3, 2])
    with left:
        st.subheader(t("The source"), anchor=False)
        _source(tool)
    with right:
        st.subheader(t("What the model sees"), anchor=False)
        schema = json.dumps(vars(tool.spec), indent=2, ensure_ascii=False)
        st.code(schema, "json", wrap_lines=True)
    st.subheader(t("Call it yourself"), anchor=False)
    _form(tool)


def _source(tool: Tool) -> None:
    if any(tool in server.tools for server in setup.shelf().servers):
        st.info(t("This tool runs in the MCP server {server}.", server=plain(tool.group)))
    else:
        st.code(redact(inspect.getsource(tool.function)), "python", wrap_lines=True)


def _form(tool: Tool) -> None:
    with st.form(f"call-{tool.name}", border=False):
        arguments = argument_fields(tool.parameters, f"hand-{tool.name}")
        if not st.form_submit_button(t("Run"), type="primary"):
            return
    log = _call(tool, arguments)
    result = log.turn.results[0][1]
    colour = "tool" if result.ok else "error"
    part = macros("trace.html", language()).part(t("observation"), colour, result.text, code=True)
    st.html(f'<div class="gl">{part}</div>')
    controls.downloads(log.turn)


def _call(tool: Tool, arguments: Json) -> Log:
    """The same path as a model's call. Pressing Run is the approval."""
    sample = choices.get("sample_weather", False)
    settings = Settings(timezone=st.context.timezone or "", sample_weather=sample)
    reply = Reply(Raw(), calls=(Call("by-hand", tool.name, arguments),))
    log = Log([settings, Question(""), Request("native", 0, (), None), reply])
    with st.spinner():
        for result in Toolbox([tool]).run(log):
            log.add(result)
    return log
