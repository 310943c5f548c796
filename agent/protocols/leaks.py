"""Spotting a tool call that came as text, because the server failed to catch it."""

import re

from agent.events import Settings

# The marks with which models begin a call.
CALL_MARK = re.compile(
    r"<(\w+:)?(tool_calls?|tool_use|function_calls?)>( ?[{\[<\n]|\w|\s*\Z)|<function=|"
    r"<invoke name=|<[|｜‖]+ ?(DSML|tool.call|python_tag)|\[TOOL_(CALLS|REQUEST)\]|to=functions\."
)
JSON_CALL = re.compile(r'\[?\{\s*"name":\s*"[\w.-]+",\s*"(arguments|parameters)":')
CODE = re.compile(r"```.*?(```|\Z)|`[^`\n]*`", re.DOTALL)
ONLY_CODE = re.compile(r"```\w*\n([^`]*)```")


def is_a_call(text: str, settings: Settings) -> bool:
    """Calls that an answer only quotes, as code, do not count."""
    if not settings.tools:
        return False
    if CALL_MARK.search(_without_code(text)):
        return True
    if settings.answer_schema is None and JSON_CALL.match(text):
        return True
    # With no mark to go by, the reply must end in a call to one of our own tools.
    bare = (only[1] if (only := ONLY_CODE.fullmatch(text)) else _without_code(text)).strip()
    names = "|".join(re.escape(tool.name) for tool in settings.tools)
    named = re.search(rf'"(name|tool|tool_name)": ?"({names})"', bare)
    as_json = named and re.search(r'"(arguments|parameters|input)":', bare)
    as_python = re.fullmatch(rf"\[?({names})\(.*\)\]?", bare)
    return bool(as_python or (as_json and bare.endswith(("}", "]", "</tool_call>"))))


def before_any_call(text: str) -> str:
    """As much of a streaming reply as is safe to show."""
    if mark := JSON_CALL.match(text) or CALL_MARK.search(_without_code(text)):
        text = text[: mark.start()]
    return re.sub(r"<[^\s<>]{0,20}>?\s*\Z", "", text)  # it may turn out to be a tag


def _without_code(text: str) -> str:
    return CODE.sub(lambda code: " " * len(code[0]), text)
