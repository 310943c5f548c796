"""What if? A fork is the start of a log, with one thing changed. Resuming it does the rest.

The other calls of the same reply keep their results, so a fork runs none of them twice. And
`Copied` ends every fork, so that no approval carries over.
"""

from dataclasses import replace

from agent.events import (
    Call,
    Copied,
    Decision,
    Event,
    Json,
    Question,
    Reply,
    Request,
    Result,
    Started,
)
from agent.keys import redact
from agent.log import Log
from agent.runner import check_question
from agent.toolbox import MAX_OBSERVATION_BYTES
from agent.turn import Iteration, Turn
from agent.workbench.export import scrub
from agent.workbench.replay import start_of


def with_question(log: Log, turn: Turn, text: str) -> list[Event]:
    check_question(text)
    edited = turn.question.edited or text != turn.question.text
    return _fork(log, [*log.events[: turn.position], Question(redact(text), edited)])


def with_observation(log: Log, iteration: Iteration, call: Call, text: str) -> list[Event]:
    if not text.strip():
        raise ValueError("The observation is empty.")
    if len(text.encode(errors="replace")) > 2 * MAX_OBSERVATION_BYTES:
        raise ValueError("The observation is far longer than a tool may return.")
    result = iteration.results.get(call.id) or Result(call.id, "")
    if text != result.text:
        ok = not text.startswith("Error:")
        result = Result(call.id, redact(text), ok, result.seconds, edited=True)
    before, reply, outcomes = _around_reply(log, iteration)
    others = [e for e in outcomes if not (isinstance(e, Result) and e.call_id == call.id)]
    return _fork(log, [*before, reply, *others, result])


def with_arguments(log: Log, iteration: Iteration, call: Call, arguments: Json) -> list[Event]:
    """The call is open again, and waits for approval if its tool needs it."""
    edited = call.edited or arguments != call.arguments
    changed = replace(call, arguments=scrub(arguments), problem="", edited=edited)
    before, reply, outcomes = _around_reply(log, iteration)
    reply = replace(reply, calls=tuple(changed if c.id == call.id else c for c in reply.calls))
    return _fork(log, [*before, reply, *(e for e in outcomes if e.call_id != call.id)])


def before_request(log: Log, iteration: Iteration) -> list[Event]:
    """For asking again from here, with another model, protocol, prompt or set of tools."""
    return _fork(log, log.events[: start_of(log, iteration)])


def _fork(log: Log, events: list[Event]) -> list[Event]:
    return [*events, Copied("fork", log.id)]


def _around_reply(
    log: Log, iteration: Iteration
) -> tuple[list[Event], Reply, list[Decision | Started | Result]]:
    """All before an iteration's reply, the reply, and what became of its calls."""
    position = iteration.position
    while not isinstance(reply := log.events[position], Reply):
        position += 1
    outcomes = []
    for event in log.events[position:]:
        if isinstance(event, Question | Request):
            break
        if isinstance(event, Decision | Started | Result):
            outcomes.append(event)
    return log.events[:position], reply, outcomes
