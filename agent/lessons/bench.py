"""Runs a script from `mistakes.py` in place of the loop, and logs what it does.

Nothing that the script sends is repaired, and a request that the server refuses is not retried.
A model without function calling is asked for JSON steps, and its TOOL step reaches the script in
the form of a function call.
"""

from collections.abc import Callable
from functools import partial

from agent import protocols
from agent.events import Json, Reply, Result, Retry, Stopped
from agent.faults import Fault, Problem
from agent.keys import redact
from agent.lessons.mistakes import Ask
from agent.log import Log
from agent.loop import Model
from agent.protocols.request import assistant, tool_call, user
from agent.recovery import recover
from agent.runner import Conversation
from agent.storage.conversations import new_id

Script = Callable[[Ask, list[Json]], None]

HARD_CAP = 6  # requests; what a script does cannot cost more than this
CRASHED = "The code crashed."
# What a server's complaint about a malformed message may be taken for. Some answer it with a 500.
REFUSALS = (Problem.REFUSED, Problem.SERVER_ERROR, Problem.OPTION_REFUSED, Problem.NO_TOOLS)


class Over(Exception):
    """The script asks again, but the model has answered or the hard cap is reached."""


def conversation(script: Script) -> Conversation:
    """It is not saved: the chat could not go on from messages that are wrong on purpose."""
    return Conversation(Log(id=new_id()), partial(_run, script))


def _run(script: Script, log: Log, model: Model) -> None:
    messages = [user(log.turn.question.text)]
    # On a resume the script starts again, and first gets the replies that it already had.
    earlier = [iteration.reply for iteration in log.turn.iterations if iteration.reply]

    def ask(messages: list[Json]) -> Json:
        return _message(earlier.pop(0) if earlier else _send(messages, log, model))

    try:
        script(ask, messages)
    except Over:
        pass
    except Fault as fault:
        log.add(_stopped_by(fault, log))
    except (TypeError, LookupError, ValueError, AttributeError) as error:
        log.add(Stopped("failed", CRASHED, detail=f"{type(error).__name__}: {error}"))
    if log.turn.status == "open":
        _log_results(messages, log)
        log.add(Stopped("limit"))


def _send(messages: list[Json], log: Log, model: Model) -> Reply:
    _log_results(messages, log)
    if log.turn.answer is not None or log.turn.iterations_used >= HARD_CAP:
        raise Over
    while True:
        protocol = protocols.choose(log)
        # The protocol writes the options and what precedes the question; the script, the rest.
        opening = protocol.write(Log([log.settings, log.turn.question]))["messages"][:-1]
        request = protocol.write(log) | {"messages": [*opening, *messages]}
        log.add_request(protocol.name, request)
        try:
            reply = protocol.read(model(request), log)
        except Fault as fault:
            # A first request has no mistake in it, so do without what this server lacks.
            retry = recover(fault, log)
            if len(log.turn.iterations) > 1 or not (fault.refused and isinstance(retry, Retry)):
                raise
            log.add(retry)
        else:
            log.add(reply)
            return reply


def _log_results(messages: list[Json], log: Log) -> None:
    """The script runs its tools itself, so their results are read from its messages."""
    given = {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}
    for call in log.turn.open_calls:
        if call.id in given:
            log.add(Result(call.id, str(given[call.id])))


def _message(reply: Reply) -> Json:
    """The reply as the API gives it."""
    calls = [tool_call(call) | call.echo for call in reply.calls]
    message = assistant(reply.raw.text) | reply.raw.echo
    return message | {"tool_calls": calls} if calls else message


def _stopped_by(fault: Fault, log: Log) -> Stopped:
    detail = redact(fault.detail)[:1000]
    if fault.problem in REFUSALS and len(log.turn.iterations) > 1:
        return Stopped("failed", Problem.REFUSED.cause, detail=detail)
    return Stopped("failed", fault.problem.cause, fault.problem.advice, detail, fault.raw)
