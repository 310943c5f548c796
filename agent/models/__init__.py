"""Reaching a model. Whichever is chosen, the loop gets one function: request in, reply out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from agent.events import Json, Raw
from agent.faults import Fault, Problem
from agent.log import Draft, Log, Progress
from agent.models import builtin
from agent.models.providers import key_for
from agent.waiting import Stop, unless_stopped

if TYPE_CHECKING:
    from agent.models.client import Client


class YourMove(Exception):
    """The learner is the model, and has yet to reply."""


@contextmanager
def connect(log: Log, stop: Stop, move: Raw | None = None) -> Iterator[Callable[[Json], Raw]]:
    if log.settings.provider == "you":
        yield _you([move] if move else [])
        return

    def show(live: Draft | Progress) -> None:
        if not stop.done():  # abandoned work must not draw over the next run
            log.show(live)

    with ExitStack() as cleanup:

        @cache
        def client() -> "Client":
            from agent.models.client import Client  # importing openai takes half a second

            return cleanup.enter_context(Client(*_endpoint(log, show), stop))

        def send(request: Json) -> Raw:
            connection = client()
            if log.settings.provider == "builtin":
                builtin.prepare(request)
            return connection.complete(request, show)

        yield lambda request: unless_stopped(lambda: send(request), stop)


def _you(moves: list[Raw]) -> Callable[[Json], Raw]:
    def reply(request: Json) -> Raw:
        if not moves:
            raise YourMove
        return moves.pop()

    return reply


def _endpoint(log: Log, show: Callable[[Progress], None]) -> tuple[str, str]:
    """The base URL and the key. For the built-in model, this starts its server."""
    settings = log.settings
    if not settings.model:
        raise Fault(Problem.NO_MODEL)
    if settings.provider != "builtin":
        return settings.base_url, key_for(settings.base_url)

    try:
        return builtin.serve(settings.model, lambda stage, done: show(Progress(stage, done)))
    except builtin.BuiltinError as error:
        raise Fault(Problem.BUILTIN, str(error)) from error
