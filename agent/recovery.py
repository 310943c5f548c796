"""After a fault: ask again, a bounded number of times, or stop and say why."""

from itertools import takewhile

from agent import window
from agent.events import Note, Request, Retry, Settings, Stopped, Trimmed
from agent.faults import Fault, Problem, Repair
from agent.keys import redact
from agent.log import Log

MAX_RETRIES = 3
LONGEST_WAIT = 120.0  # seconds; past this, the user had better decide
TEMPORARY = {Problem.RATE_LIMIT, Problem.SERVER_ERROR, Problem.BROKEN_STREAM, Problem.UNMARKED_END}


def recover(fault: Fault, log: Log) -> Retry | Stopped:
    detail = redact(fault.detail)[:1000]
    if fault.problem is Problem.BAD_CALL and _retries_so_far(log) >= MAX_RETRIES:
        fault = _as_no_tools(fault, log)
    if not _worth_another_try(fault, log):
        return Stopped("failed", fault.problem.cause, fault.problem.advice, detail, fault.raw)
    backoff = 0.5 * 2 ** _retries_so_far(log) if fault.problem in TEMPORARY else 0.0
    wait = backoff if fault.wait is None else fault.wait
    note = Note(
        Repair.TO_STEPS if fault.problem is Problem.NO_TOOLS else fault.problem.cause, detail
    )
    return Retry(note, fault.raw, fault.correction, fault.refused, wait)


def _as_no_tools(fault: Fault, log: Log) -> Fault:
    """A server that keeps passing calls on as text has no working tools, though it takes them."""
    instead = Fault(Problem.NO_TOOLS, fault.detail, fault.raw, refused="tools")
    return instead if "tools" in log.last_body and _worth_another_try(instead, log) else fault


def _worth_another_try(fault: Fault, log: Log) -> bool:
    if fault.problem is Problem.OVERFLOW:
        return window.can_shrink(log)
    if fault.problem is Problem.NO_TOOLS:
        return log.settings.protocol == "auto" and "tools" not in log.refused
    if fault.refused:  # there are only so many parts to leave out
        return fault.refused not in log.refused
    if _retries_so_far(log) >= MAX_RETRIES or (fault.wait or 0) > LONGEST_WAIT:
        return False
    return fault.problem in TEMPORARY or (bool(fault.correction) and not _runs_on(fault, log))


def _runs_on(fault: Fault, log: Log) -> bool:
    """A model that fills its length limit twice is going in circles, and each try takes minutes."""
    if not (fault.raw and fault.raw.finish == "length"):
        return False
    return any(earlier.finish == "length" for earlier in log.iteration.attempts)


def _retries_so_far(log: Log) -> int:
    """Since the last reply, or since the user last pressed Retry."""
    attempts = takewhile(
        lambda event: isinstance(event, Request | Retry | Trimmed | Settings), reversed(log.events)
    )
    return sum(isinstance(event, Retry) and not event.refused for event in attempts)
