"""What a server's error means. Providers disagree on statuses, so the words count too."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from agent.events import Json
from agent.faults import Fault, Problem

CALL_PROPERLY = "Your tool call was malformed. Make it again as a proper function call."

# The first row that fits wins: the problem, the statuses that always mean it, and its wordings.
SIGNS = [
    (Problem.BAD_KEY, [401], r"api[ _]key[ _](not[ _]valid|invalid)|(invalid|incorrect)[ _]api"),
    (Problem.NO_CREDIT, [402], r'insufficient[ _](quota|balance|credit)|arrearage|"1113"|余额不足'),
    (Problem.RATE_LIMIT, [429], r"(?!)"),
    (
        Problem.OVERFLOW,
        [413],
        r"context[ _](length|size|window)|range of input length|input token count|"
        r'reduce the length|prompt (is )?too long|"1261"',
    ),
    (Problem.BAD_CALL, [], r"tool_use_failed|(parse|parsing) (the )?tool call"),
    (Problem.SERVER_ERROR, [408, 409, 502, 503, 504], r"(?!)"),
]
TOOLS_REFUSED = re.compile(
    r"(support|unrecognized|unknown (field|param)).{0,40}\b(tool|function)|"
    r"--jinja|auto-tool-choice|"
    r"\b(tools?|function)\b.{0,80}(not (support|enabled|allowed|permitted|available)|unsupported)"
)
UNKNOWN_MODEL = re.compile(
    r"model.{0,80}(not[ _]found|not[ _]exist|decommissioned|not available)|模型不存在|"
    r"(unknown|invalid|no such|not a valid|unsupported) model"
)
OPTIONAL_PARTS = ("stream_options", "reasoning_effort", "response_format")


def explain(status: int, body: object, request: Json, headers: Mapping[str, str] = {}) -> Fault:
    whole = (body if isinstance(body, str) else json.dumps(body, ensure_ascii=False))[:5000].lower()
    message = _message(body) or f"HTTP {status}"
    for problem, statuses, wording in SIGNS:
        if status in statuses or re.search(wording, whole):
            correction = CALL_PROPERLY if problem is Problem.BAD_CALL else ""
            return Fault(problem, message, correction=correction, wait=_wait(headers, whole))
    for part in OPTIONAL_PARTS:
        if part in request and part in whole:
            return Fault(Problem.OPTION_REFUSED, message, refused=part)
    if "tools" in request and TOOLS_REFUSED.search(whole):
        return Fault(Problem.NO_TOOLS, message, refused="tools")
    if UNKNOWN_MODEL.search(whole):
        return Fault(Problem.UNKNOWN_MODEL, message)
    if status in (400, 422) and "response_format" in request:  # the likeliest cause, if unnamed
        return Fault(Problem.OPTION_REFUSED, message, refused="response_format")
    return Fault(_by_status(status), message, wait=_wait(headers, whole))


def _by_status(status: int) -> Problem:
    if status >= 500:
        return Problem.SERVER_ERROR
    if status < 400 or status in (404, 405):
        return Problem.WRONG_URL
    return Problem.BAD_KEY if status == 403 else Problem.REFUSED


def _message(body: object) -> str:
    """The provider's own words, from whichever envelope they came in."""
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict):
        inner = body.get("error") or body.get("message") or body.get("detail")
        return _message(inner) if inner else json.dumps(body, ensure_ascii=False)
    text = str(body or "")[:5000]
    return " ".join((re.sub(r"<[^>]*>", " ", text) if text.startswith("<") else text).split())


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    """How many seconds the server asks us to wait, if it says."""
    in_body = re.search(r'(?:retrydelay": "|try again in )([\d.]+)s', body)
    with suppress(ValueError):  # a date in place of a number leaves us to our own backoff
        if seconds := headers.get("retry-after") or (in_body and in_body[1]):
            return max(0.0, float(seconds))
    return None
