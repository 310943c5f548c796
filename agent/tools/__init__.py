"""The built-in tools. Each imports its libraries when called, so that listing them is free."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from agent.tool import Tool, make_tool
from agent.tools.calculator import calculate
from agent.tools.clock import get_time
from agent.tools.documents import search_documents
from agent.tools.mail import send_email
from agent.tools.meeting import book_meeting
from agent.tools.memory import forget, recall, remember
from agent.tools.plan import plan
from agent.tools.sandbox import run_python
from agent.tools.stocks import get_stock_price
from agent.tools.weather import get_weather
from agent.tools.web_page import read_page
from agent.tools.web_search import search_web

DEFAULT = ("get_weather", "calculate", "get_time")

GROUPS: dict[str, tuple[Callable[..., object], ...]] = {
    "Basics": (get_weather, calculate, get_time),
    "Web": (search_web, read_page, get_stock_price),
    "Actions": (run_python, send_email, book_meeting),
    "Knowledge": (remember, recall, forget, search_documents, plan),
}


@cache
def built_in() -> tuple[Tool, ...]:
    return tuple(
        replace(make_tool(function), group=group)
        for group, functions in GROUPS.items()
        for function in functions
    )
