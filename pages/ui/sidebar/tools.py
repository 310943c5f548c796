"""A toggle for each tool. The first three and your own are in view; the rest fold away."""

from itertools import groupby

import streamlit as st

from agent.mcp_servers import Server
from agent.text import short
from agent.tool import Tool
from agent.tools import DEFAULT
from pages.ui import choices, setup
from pages.ui.text import plain
from pages.ui.words import t


def draw() -> None:
    shelf = setup.shelf()
    tools, enabled = shelf.tools, {tool.name for tool in shelf.enabled}
    served = {tool.name for server in shelf.servers for tool in server.tools}
    others = [tool for tool in tools if not shelf.starts_on(tool) and tool.name not in served]
    with st.container(gap="xsmall"):
        st.caption(t("Tools"))
        for tool in (tool for tool in tools if tool.name in DEFAULT and tool not in shelf.own):
            _toggle(tool, shelf)
        if "get_weather" in enabled:
            about = t("A small fixed table in place of live weather, for classes with no network.")
            choices.widget(st.checkbox, t("Sample weather"), "sample_weather", False, help=about)
        if shelf.own:
            _group("own", plain(shelf.own[0].group), shelf.own, shelf, len(shelf.own) <= 5)
        _group("more", t("More tools"), others, shelf)
        for server in shelf.servers:
            _server(server, shelf)
        for problem in shelf.problems:
            st.error(plain(problem))


def _group(
    key: str, label: str, tools: list[Tool], shelf: setup.Shelf, opened: bool = False
) -> None:
    if count := sum(tool in shelf.enabled for tool in tools):
        label = t("{group} · {count} on", group=label, count=count)
    panel = st.expander(label, opened, key=f"group-{key}", type="compact", on_change="rerun")
    if panel.open:
        with panel, st.container(gap="xsmall"):
            for group, members in groupby(tools, lambda tool: tool.group):
                if key == "more":
                    st.caption(t(group))
                for tool in members:
                    _toggle(tool, shelf)


def _toggle(tool: Tool, shelf: setup.Shelf) -> None:
    about = plain(short(tool.description, 300))
    choices.widget(
        st.toggle, plain(tool.name), f"tool:{tool.name}", shelf.starts_on(tool), help=about
    )
    if missing := tool.lacks():
        st.caption(t("Not set: {names}", names=plain(missing)))


def _server(server: Server, shelf: setup.Shelf) -> None:
    name = plain(server.name)
    if server.state == "ready":
        _group(f"mcp-{server.name}", f"{name} (MCP)", server.tools, shelf)
    elif server.state == "connecting":
        st.fragment(_wait_for, run_every=0.5)(server)
    else:
        st.warning(f"{t('{server} (MCP) is down.', server=name)} {plain(server.error)}")
        st.button(t("Reconnect"), f"reconnect-{server.name}", on_click=server.reconnect)


def _wait_for(server: Server) -> None:
    if server.state != "connecting":
        st.rerun()
    st.caption(t("{server} (MCP) is connecting…", server=plain(server.name)))
