"""What a server's error means. Providers disagree on statuses, so the words count too."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from agent.events import Json
from agent.faults import Fault, Problem

CALL_PROPERLY = "Your tool call was malformed. Make it again as a proper function call."
NO_CALLS = "Function calls are not available. Write your reply as text, in the form asked for."

# The first row that fits wins: the problem, the statuses that always mean it, and its wordings.
SIGNS = [
    (Problem.BAD_CALL, [], r"tool_use_failed|(parse|parsing) (the )?tool call"),
    (Problem.BAD_KEY, [401], r"api[ _]key[ _](not[ _]valid|invalid)|(invalid|incorrect)[ _]api"),
    (
        Problem.NO_CREDIT,
        [402],
        r"insufficient[ _](quota|balance|credit)|balance is too low|arrearage|perday|"
        r'"code": "?1113\b|余额不足',
    ),
    (Problem.OVERFLOW, [413], r"request too large"),  # for a rate limit too: no wait would help
    (Problem.RATE_LIMIT, [429], r"rate[ _]limit|too many requests"),
    (
        Problem.OVERFLOW,
        [],
        r"context[ _](length|size|window)|range of input length|input token count|model length|"
        r'reduce the length|(prompt|input) (is )?too long|"code": "?1261\b',
    ),
    (Problem.SERVER_ERROR, [408, 409, 502, 503, 504], r"overloaded"),
    (Problem.WRONG_URL, [], r"unexpected endpoint"),
]
UNWANTED = (
    r"(not (support|enabled|allowed|permitted|available)|n't support|unsupported|unrecognized|"
    r"unknown (field|param|name)|不支持)"
)
TOOLS_REFUSED = re.compile(
    rf"{UNWANTED}.{{0,40}}(\btool|\bfunction|工具)|\b(tools?|function)\b.{{0,80}}{UNWANTED}|"
    r"support tool use|--jinja|auto-tool-choice",
    re.ASCII,
)
UNKNOWN_MODEL = re.compile(
    r"model.{0,80}(not[ _]found|not[ _]exist|decommissioned|not available)|模型不存在|"
    r"(unknown|invalid|no such|not a valid|unsupported) model"
)
OPTIONS = ("stream_options", "reasoning_effort", "response_format")
MESSAGE_EXTRAS = ("reasoning_content", "reasoning_details", "reasoning")
SECONDS_IN = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


def explain(status: int, body: object, request: Json, headers: Mapping[str, str] = {}) -> Fault:
    text = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    words = "" if text.lstrip().startswith("<") else text[:5000].lower()  # a web page says nothing
    message, wait = _message(body) or f"HTTP {status}", _wait(headers, words)
    if status == 402 and "retry-after" in headers:  # the credit is only held by other requests
        return Fault(Problem.RATE_LIMIT, message, wait=wait)
    for problem, statuses, wording in SIGNS:
        if status in statuses or re.search(wording, words):
            advice = CALL_PROPERLY if "tools" in request else NO_CALLS
            correction = advice if problem is Problem.BAD_CALL else ""
            return Fault(problem, message, correction=correction, wait=wait)
    if part := _refused_part(words, request):
        return Fault(Problem.OPTION_REFUSED, message, refused=part)
    if "tools" in request and TOOLS_REFUSED.search(words):
        return Fault(Problem.NO_TOOLS, message, refused="tools")
    if UNKNOWN_MODEL.search(words):
        return Fault(Problem.UNKNOWN_MODEL, message)
    if status in (400, 422) and "response_format" in request:  # the likeliest cause, if unnamed
        return Fault(Problem.OPTION_REFUSED, message, refused="response_format")
    return Fault(_by_status(status), message, wait=wait)


def _refused_part(words: str, request: Json) -> str:
    """A part of the request that the error names, and that we can do without."""
    sent = [option for option in OPTIONS if option in request]
    if re.search(UNWANTED, words):  # other servers name these to say that they are missing
        sent += [
            key for key in MESSAGE_EXTRAS if any(key in m for m in request.get("messages", []))
        ]
    return next((part for part in sent if re.search(rf"\b{part}\b", words, re.ASCII)), "")


def _by_status(status: int) -> Problem:
    if status < 400 or status in (404, 405, 501):
        return Problem.WRONG_URL
    if status >= 500:
        return Problem.SERVER_ERROR
    return Problem.BAD_KEY if status == 403 else Problem.REFUSED


def _message(body: object) -> str:
    """The provider's own words, from whichever envelope they came in."""
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict):
        inner = body.get("error") or body.get("message") or body.get("detail")
        return _message(inner) if inner else json.dumps(body, ensure_ascii=False)
    text = str(body or "").strip()[:20_000]
    return " ".join((re.sub(r"<[^<>]*>", " ", text) if text.startswith("<") else text).split())


def _wait(headers: Mapping[str, str], words: str) -> float | None:
    """How many seconds the server asks us to wait, if it says."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    if said := re.search(r'(?:retrydelay": "|try again in |retry in )(\d[\d.hms]*[hms])', words):
        parts = re.findall(r"(\d+(?:\.\d+)?)(ms|[hms])", said[1])
        return sum(float(number) * SECONDS_IN[unit] for number, unit in parts)
    return None
