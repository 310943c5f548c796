"""Running the model's calls. Whatever goes wrong becomes an observation, and the model chooses."""

import inspect
import json
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import replace
from functools import partial

from agent.events import Call, Json, Result, Started
from agent.keys import redact
from agent.log import Log
from agent.tool import Output, Tool, ToolError, calling_log
from agent.waiting import Stop, in_background, wait_for_any

MAX_RETRIES = 3
MAX_CALLS = 64  # in one reply
MAX_OBSERVATION_BYTES = 40_000
NOT_ALLOWED = "The user did not allow this call."
OUTCOME_UNKNOWN = "The call was interrupted, so its outcome is unknown. It was not run again."


class Toolbox:
    """The tools that are switched on."""

    def __init__(self, tools: Iterable[Tool], stop: Stop | None = None) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.stop = stop or Stop()

    def waiting_for_approval(self, log: Log) -> list[Call]:
        return [call for call in log.turn.open_calls if self._must_ask(call, log)]

    def run(self, log: Log) -> Iterator[Result]:
        """Run the open calls at the same time, and give each result as it comes."""
        running: dict[Future[Result], tuple[Call, float]] = {}
        for call in log.turn.open_calls:
            if reason := self._reason_not_to_run(call, log):
                yield failure(call, reason, log)
                continue
            log.add(Started(call.id))
            tool = self.tools[call.name]
            work = partial(execute, tool, call, log.iteration.arguments(call), log)
            running[in_background(work)] = call, time.monotonic() + tool.timeout
        while running:
            next_deadline = min(deadline for _, deadline in running.values())
            wait_for_any(running, self.stop, next_deadline - time.monotonic())
            for future, (call, deadline) in list(running.items()):
                if future.done() or time.monotonic() >= deadline:
                    del running[future]
                    yield future.result() if future.done() else self._timed_out(call, log)

    def _reason_not_to_run(self, call: Call, log: Log) -> str:
        decision = log.iteration.decisions.get(call.id)
        if call.id in log.iteration.started:
            return OUTCOME_UNKNOWN
        if decision and not decision.approved:
            return f"{NOT_ALLOWED} {decision.reason}".strip()
        if call.name not in self.tools:
            return f"There is no tool named {call.name!r}. The tools are: {list(self.tools)}."
        if call in log.iteration.calls[MAX_CALLS:]:
            return f"Not run: one reply may make at most {MAX_CALLS} calls."
        if _failures_in_a_row(call.name, log) > MAX_RETRIES:
            return (
                f"Not run: {call.name} failed, and so did {MAX_RETRIES} retries. "
                "Use another tool, or tell the user that it did not work."
            )
        if call.problem:
            return call.problem
        try:
            self.tools[call.name].validate(log.iteration.arguments(call))
        except ToolError as error:
            return str(error)
        return ""

    def _must_ask(self, call: Call, log: Log) -> bool:
        if call.name not in self.tools or call.id in log.iteration.decisions:
            return False
        if self._reason_not_to_run(call, log):
            return False
        if call.name in log.allowed and not _is_repeat(call, log):
            return False
        context = copy_context()
        context.run(calling_log.set, log)
        try:
            return context.run(self.tools[call.name].needs_approval, call.arguments)
        except Exception:  # a user's own check may fail on odd arguments; asking is the safe side
            return True

    def _timed_out(self, call: Call, log: Log) -> Result:
        seconds = self.tools[call.name].timeout
        reason = f"Timed out after {seconds:g} s. The outcome is unknown."
        return failure(call, reason, log, seconds)


def execute(tool: Tool, call: Call, arguments: Json, log: Log) -> Result:
    """Call the function, and turn what it returns or raises into text."""
    calling_log.set(log)
    began = time.monotonic()
    try:
        if tool.name == log.settings.failing_tool:
            raise ToolError(f"{tool.name} is out of order (made to fail for a lesson).")
        output = _as_output(tool.function(**tool.validate(arguments)))
    except ToolError as error:
        return failure(call, str(error), log, time.monotonic() - began, error.offer)
    except BaseException as error:  # a tool's sys.exit() or CancelledError must not end the run
        return failure(call, f"{type(error).__name__}: {error}", log, time.monotonic() - began)
    files = tuple(replace(file, text=redact(file.text)) for file in output.files)
    sources = tuple(replace(s, title=redact(s.title), url=redact(s.url)) for s in output.sources)
    text = _observation(output.text, call, log)
    return Result(call.id, text, True, time.monotonic() - began, files, sources)


def failure(call: Call, reason: str, log: Log, seconds: float = 0, offer: str = "") -> Result:
    text = _observation(f"Error: {reason}", call, log)
    return Result(call.id, text, ok=False, seconds=seconds, offer=offer)


def _as_output(value: object) -> Output:
    if inspect.iscoroutine(value):
        import asyncio

        value = asyncio.run(value)
    if isinstance(value, Output):
        return value
    if isinstance(value, str):
        return Output(value)
    try:
        return Output(json.dumps(value, ensure_ascii=False))
    except (TypeError, ValueError):
        return Output(str(value))


def _observation(text: str, call: Call, log: Log) -> str:
    """Exactly what the model gets: no keys, and no more than its context has room for."""
    decision = log.iteration.decisions.get(call.id)
    if decision and decision.arguments is not None:
        edited = json.dumps(decision.arguments, ensure_ascii=False)
        text = f"{text}\n(The user changed the arguments to {edited}.)"
    data = redact(text).encode()
    room = min(MAX_OBSERVATION_BYTES, log.settings.context_tokens)  # a token is about four bytes
    if len(data) <= room:
        return data.decode() or "(no output)"
    return f"{data[:room].decode(errors='ignore')}\n[cut: {len(data) - room:,} more bytes]"


def _failures_in_a_row(name: str, log: Log) -> int:
    """In how many iterations in a row the tool only failed. Calls side by side are one try."""
    failures = 0
    for iteration in reversed(log.turn.iterations[:-1]):
        results = [iteration.results[call.id] for call in iteration.calls if call.name == name]
        if any(result.ok for result in results):
            break
        failures += bool(results)
    return failures


def _is_repeat(call: Call, log: Log) -> bool:
    """Whether this turn has made the very same call before. A repeat always asks again."""
    for iteration in log.turn.iterations:
        for other in iteration.calls:
            if other is call:
                return False
            if (other.name, iteration.arguments(other)) == (call.name, call.arguments):
                return True
    return False
