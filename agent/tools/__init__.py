"""The built-in tools. Each imports its libraries when called, so that listing them is free."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from agent.tool import Tool, make_tool
from agent.tools.calculator import calculate
from agent.tools.clock import get_time
from agent.tools.weather import get_weather

DEFAULT = ("get_weather", "calculate", "get_time")

GROUPS: dict[str, list[Callable[..., object]]] = {
    "Basics": [get_weather, calculate, get_time],
}


@cache
def built_in() -> tuple[Tool, ...]:
    return tuple(
        replace(make_tool(function), group=group)
        for group, functions in GROUPS.items()
        for function in functions
    )
