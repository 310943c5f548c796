"""Drives the loop in a thread, so that no click, page switch or reload can kill a run."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent import models, protocols, window
from agent.events import Decision, Event, Question, Raw, Resumed, Settings, Stopped
from agent.faults import Fault, Problem
from agent.keys import redact
from agent.log import Log
from agent.loop import Model, loop
from agent.recovery import recover
from agent.storage.database import StorageError
from agent.tool import Tool
from agent.toolbox import OUTCOME_UNKNOWN, Toolbox, failure
from agent.waiting import Interrupted, Stop, wait_for_any

MAX_QUESTION_CHARACTERS = 200_000
StandIn = Callable[[Log, Model], None]  # a lesson's own code, run in place of the loop


@dataclass(frozen=True)
class Agent:
    """A model, its tools, and the rules that they work by."""

    settings: Settings
    tools: tuple[Tool, ...] = ()

    @property
    def logged_settings(self) -> Settings:
        prompt = redact(self.settings.system_prompt)
        return replace(self.settings, system_prompt=prompt, tools=tuple(t.spec for t in self.tools))


class Conversation:
    """A log, and at most one run on it. The methods return at once; follow the log for news."""

    def __init__(self, log: Log, stand_in: StandIn | None = None) -> None:
        self.log, self._stand_in = log, stand_in
        self.running = False
        self.started_at = 0  # how many events there were when the latest run began
        self.storage_error = ""  # kept here because it is the one thing that cannot be logged
        self.lock = threading.Lock()
        self._stop = Stop()
        self._worker: threading.Thread | None = None

    def ask(self, text: str, agent: Agent) -> None:
        check_question(text)
        window.check_fits(text, agent.settings)
        with self.lock:
            if self.running:
                raise ValueError("The last question is still running. Wait, or press Stop.")
            self._cancel_open_calls()
            self._start(agent, Question(redact(text)))

    def resume(self, agent: Agent, move: Raw | None = None) -> None:
        """Continue, Retry and Next are all this. `move` is the reply when you are the model."""
        with self.lock:
            if not self.running and self.log.turns and self.log.turn.answer is None:
                self._start(agent, Resumed(), move)

    def decide(self, decision: Decision, agent: Agent) -> None:
        """Approve or deny a waiting call. A second decision on the same call does nothing."""
        with self.lock:
            waiting = [] if self.running else Toolbox(agent.tools).waiting_for_approval(self.log)
            if any(call.id == decision.call_id for call in waiting):
                self.log.add(replace(decision, reason=redact(decision.reason)))
                self._start(agent, Resumed())

    def stop(self) -> None:
        with self.lock:
            if not self._stop.done():
                self._stop.set_result(None)
        self.join()

    def join(self, timeout: float | None = None) -> None:
        if self._worker:
            self._worker.join(timeout)

    def _cancel_open_calls(self) -> None:
        """A call without a result would make every later request invalid."""
        for call in self.log.turn.open_calls if self.log.turns else []:
            began = call.id in self.log.iteration.started
            reason = OUTCOME_UNKNOWN if began else "Cancelled: the user moved on."
            self.log.add(failure(call, reason, self.log))

    def _start(self, agent: Agent, event: Event, move: Raw | None = None) -> None:
        if (settings := agent.logged_settings) != self.log.settings:
            self.log.add(settings)
        self.log.add(event)
        self.started_at = len(self.log.events)
        self.running, self.storage_error, self._stop = True, "", Stop()
        self._worker = threading.Thread(target=self._work, args=(agent, move), daemon=True)
        self._worker.start()

    def _work(self, agent: Agent, move: Raw | None) -> None:
        try:
            run(self.log, agent.tools, self._stop, move, self._stand_in)
        except StorageError as error:
            self.storage_error = str(error)
        finally:
            self.running = False
            self.log.show(None)


def check_question(text: str) -> None:
    if not text.strip():
        raise ValueError("The question is empty.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise ValueError("The question is over 200,000 characters. Add it as a document.")


def run(
    log: Log,
    tools: tuple[Tool, ...],
    stop: Stop,
    move: Raw | None = None,
    stand_in: StandIn | None = None,
) -> None:
    """Run until there is an answer, or the log says why not."""
    try:
        with models.connect(log, stop, move) as model:
            if stand_in:
                stand_in(log, model)
            else:
                _run_through_faults(log, model, Toolbox(tools, stop), stop)
    except Interrupted:
        log.add(Stopped("stopped"))
    except models.YourMove:
        log.add(Stopped("your_move"))
    except StorageError:
        raise
    except Exception as error:  # the run must end in the log, not in a traceback
        log.add(recover(Fault(Problem.UNEXPECTED, f"{type(error).__name__}: {error}"), log))


def _run_through_faults(log: Log, model: Model, tools: Toolbox, stop: Stop) -> None:
    while log.turn.status == "open":
        try:
            _run_to_next_pause(log, model, tools, stop)
        except Fault as fault:
            event = recover(fault, log)
            log.add(event)
            if not isinstance(event, Stopped):
                wait_for_any([], stop, event.wait)


def _run_to_next_pause(log: Log, model: Model, tools: Toolbox, stop: Stop) -> None:
    """Drive the loop. Between its phases come Stop, trimming, and the pauses of Step through."""
    # After Next, or a fault, the first phase is one that the user has already seen coming.
    announced = not isinstance(log.events[-1], Question)
    for phase in loop(log, model, protocols.choose(log), tools):
        if stop.done():
            raise Interrupted
        if phase == "send the request":
            window.make_room(log)
        if log.settings.stepping and not announced:
            log.add(Stopped("paused"))
            return
        announced = False
