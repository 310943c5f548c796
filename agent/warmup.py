"""Getting the built-in model ready, so that the first question is as quick as the rest."""

from contextlib import suppress

from agent import models, protocols
from agent.events import Question, Settings
from agent.faults import Fault
from agent.log import Log, Progress
from agent.models import builtin
from agent.runner import Agent
from agent.waiting import Interrupted, Stop, in_background


class Startup:
    """Downloads and loads a model in the background."""

    def __init__(self, model: str) -> None:
        self.progress = Progress("load" if builtin.is_downloaded(model) else "download", 0)
        self.done = in_background(lambda: builtin.serve(model, self._report))

    def _report(self, stage: str, fraction: float) -> None:
        self.progress = Progress(stage, fraction)


startups: dict[str, Startup] = {}  # by model
_reading: list[tuple[Settings, Stop]] = []  # the latest prompt that the model was given to read


def start(model: str) -> None:
    startups[model] = Startup(model)


def read_prompt(agent: Agent) -> None:
    """Put the part of the request that comes before the question into the server's cache."""
    settings, stop = agent.logged_settings, Stop()
    if _reading and _reading[0][0] == settings:
        return
    if _reading:
        _reading.pop()[1].set_result(None)  # the tools changed, so that prompt is of no use now
    _reading.append((settings, stop))

    def read() -> None:
        log = Log([settings, Question("Hello")])
        with suppress(Fault, Interrupted), models.connect(log, stop) as model:
            model(protocols.choose(log).write(log) | {"max_tokens": 1})

    in_background(read)
