"""Whether an imported event could have come next in a real run.

The pages and the protocols rely on that: a call has one result, an id is used once, and so on.
"""

import re

from pydantic_core import from_json

from agent.events import (
    Copied,
    Decision,
    Event,
    Question,
    Raw,
    Reply,
    Request,
    Result,
    Retry,
    Settings,
    Started,
    Stopped,
    Trimmed,
    Usage,
)
from agent.log import Log
from agent.protocols.calls import USABLE_ID
from agent.settings import checked_url

MAX_CALLS_SAVED = 1_000  # in one reply, including those that were too many to run
LARGEST_NUMBER = 1e11  # as a time, this is past the year 5000
TOOL_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)
# An echo is merged into a message, or a call, of the next request. It must not replace a part.
OWN_PARTS = {"role", "content", "tool_calls", "id", "type", "function"}


def check(event: Event, log: Log) -> None:
    """Raises ValueError with the reason."""
    _in_range(event.at)
    if not isinstance(event, Settings | Question | Copied):
        _need(log.turns, "it comes before any question")
    match event:
        case Settings():
            _in_range(event.context_tokens - 1, event.max_iterations - 1)
            if event.base_url:
                _need(event.base_url.isprintable(), "its base URL holds a control character")
                _need(
                    event.base_url.startswith(checked_url(event.base_url)), "its URL is not valid"
                )
        case Question():
            _need(event.text.strip(), "the question is empty")
            _need(not (log.turns and log.turn.open_calls), "a call before it has no result")
        case Request():
            _need(log.turn.answer is None, "its question already has an answer")
            _need(not log.turn.open_calls, "a call before it has no result")
            _need(0 <= event.kept <= len(log.last_body["messages"]), "it keeps unsent messages")
        case Reply():
            _need(log.turn.unanswered_request, "no request is waiting for it")
            _check_reply(event, log)
        case Retry():
            _need(log.turn.unanswered_request, "no request is waiting for it")
            _in_range(event.wait)
            _check_raw(event.raw)
        case Decision() | Started() | Result():
            waiting = any(call.id == event.call_id for call in log.turn.open_calls)
            _need(waiting, "no call is waiting for it")
            _in_range(getattr(event, "seconds", 0))
        case Trimmed():
            _need(0 <= event.first_turn < len(log.turns), "it names a turn that does not exist")
        case Stopped():
            _check_raw(event.raw)


def _check_reply(reply: Reply, log: Log) -> None:
    _check_raw(reply.raw)
    ids = {call.id for call in reply.calls}
    _need(len(reply.calls) <= MAX_CALLS_SAVED, f"it makes over {MAX_CALLS_SAVED} calls")
    _need(len(ids) == len(reply.calls) and not ids & log.call_ids, "a call's id is used twice")
    for call in reply.calls:
        well_formed = USABLE_ID.fullmatch(call.id) and TOOL_NAME.fullmatch(call.name)
        _need(well_formed, "a call's id or name holds characters that servers refuse")
    for echo in (reply.raw.echo, *(call.echo for call in reply.calls)):
        _need(not echo.keys() & OWN_PARTS, "its echo would overwrite a message")
    if reply.answer is not None:
        _need(reply.answer and not reply.calls, "its answer is empty, or comes with calls")
        if log.iteration.settings.answer_schema is not None:
            from_json(reply.answer)


def _check_raw(raw: Raw | None) -> None:
    if raw:
        _in_range(raw.seconds, raw.first_token or 0, *vars(raw.usage or Usage()).values())


def _in_range(*numbers: float) -> None:
    _need(all(0 <= number < LARGEST_NUMBER for number in numbers), "a number is out of range")


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
