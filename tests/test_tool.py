import socket
from typing import Literal

import pytest

from agent.tool import BadTool, ToolError, make_tool


def order(dish: Literal["soup", "rice"], count: int = 1, json: list[str] | None = None) -> str:
    """Order a dish.

    Args:
        dish: What to
            eat.
    """
    return dish


def test_the_schema_comes_from_the_hints_and_the_docstring():
    tool = make_tool(order)
    assert (tool.name, tool.description) == ("order", "Order a dish.")
    assert tool.parameters["required"] == ["dish"]
    assert tool.parameters["properties"]["dish"] == {
        "description": "What to eat.",
        "enum": ["soup", "rice"],
        "type": "string",
    }


def test_validation_converts_what_is_plain_and_names_what_is_wrong():
    validate = make_tool(order).validate
    assert validate({"dish": "soup", "count": "2"}) == {"dish": "soup", "count": 2, "json": None}
    with pytest.raises(ToolError, match=r"dish: .*count: .*colour: "):
        validate({"dish": "pie", "count": 1.5, "colour": "red"})


def no_docstring(a: int): ...


def no_hint(a):
    """Doc."""


def odd_type(a: socket.socket):
    """Doc."""


def star(*a: int):
    """Doc."""


@pytest.mark.parametrize(
    ("function", "words"),
    [(no_docstring, "docstring"), (no_hint, "type hint"), (odd_type, "type"), (star, "by name")],
)
def test_a_function_that_cannot_be_a_tool_is_reported_with_its_line(function, words):
    line = function.__code__.co_firstlineno
    with pytest.raises(BadTool, match=rf"test_tool.py, line {line}: .*{words}"):
        make_tool(function)
