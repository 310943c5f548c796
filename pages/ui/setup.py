"""From the sidebar's choices to the Agent that the next run will use."""

import os
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from agent import answer_format, mcp_servers, settings, tool_file
from agent.runner import Agent
from agent.tool import Tool
from agent.tools import DEFAULT, built_in
from pages.ui import choices
from pages.ui.words import t

# The choices that are fields of Settings under the same name.
PLAIN = (
    "protocol",
    "one_step",
    "system_prompt",
    "max_iterations",
    "sample_weather",
    "failing_tool",
    "stepping",
)


@dataclass
class Shelf:
    """Every tool that could be switched on."""

    own: list[Tool] = field(default_factory=list)
    servers: list[mcp_servers.Server] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def tools(self) -> list[Tool]:
        served = [tool for server in self.servers for tool in server.tools]
        return list({tool.name: tool for tool in (*built_in(), *served, *self.own)}.values())

    def starts_on(self, tool: Tool) -> bool:
        return tool.name in DEFAULT or tool in self.own

    @property
    def enabled(self) -> list[Tool]:
        return [one for one in self.tools if choices.get(f"tool:{one.name}", self.starts_on(one))]


def shelf() -> Shelf:
    found = Shelf()
    if file := path("tool_file"):
        found.own, problems = tool_file.load(file)
        found.problems += problems
    if config := path("mcp_config"):
        try:
            found.servers = mcp_servers.servers(config, wait=0)
        except ValueError as error:
            found.problems.append(str(error))
    return found


def path(name: str) -> str:
    chosen = choices.get(name) or os.environ.get(f"GLASSLOOP_{name.upper()}", "")
    return str(chosen).strip().strip('"')  # Windows copies a path with quotes around it


def provider() -> str | None:
    chosen: str | None = choices.get("provider")
    return chosen


def base_url(provider: str) -> str:
    return settings.checked_url(choices.get(f"url:{provider}") or settings.default_url(provider))


def agent(**overrides: Any) -> Agent:
    """Raises ValueError, with a message for the user, when the choices are not complete."""
    if not (name := provider()):
        raise ValueError(t("Choose a model first."))
    chosen = {key: value for key in PLAIN if (value := choices.get(key)) is not None}
    chosen |= {
        "provider": name,
        "base_url": choices.get(f"url:{name}"),
        "model": choices.get(f"model:{name}"),
        "context_tokens": choices.get(f"context:{name}"),
        "timezone": st.context.timezone or "",
    }
    if "answer_schema" not in overrides:  # so that a broken one in the sidebar stops no lesson
        chosen |= structured_answer()
    tools = tuple(replace(tool, description=description(tool)) for tool in shelf().enabled)
    return Agent(settings.make_settings(**chosen | overrides), tools)


def description(tool: Tool) -> str:
    """The tool's own, unless a fork has rewritten it."""
    return str(choices.get(f"description:{tool.name}", tool.description))


def structured_answer() -> dict[str, Any]:
    if not choices.get("schema", "").strip():
        return {}
    schema = answer_format.parse_schema(choices.get("schema"))
    examples = answer_format.parse_examples(choices.get("examples", ""), schema)
    return {"answer_schema": schema, "examples": examples}
