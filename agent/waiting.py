"""Waiting for slow work in a way that Stop can cut short.

Python cannot kill a thread, so the work runs in one and we give up waiting for it instead.
"""

import os
import sys
import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import Context
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
Stop = Future[None]  # completed when the user presses Stop
Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]
MOST_IDLE_THREADS = 4

_idle: list[Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # threads do not survive a fork


class Interrupted(Exception):
    """The user pressed Stop."""


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start the work at once: in an idle thread, as a new one costs more than a quick tool."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        # A daemon, unlike a standard pool's thread, lets the program end when its work hangs.
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    future: Future[T] = Future()
    inbox.put((work, future))
    return future


def _serve(inbox: Inbox) -> None:
    _do(*inbox.get())
    while len(_idle) < MOST_IDLE_THREADS:
        _idle.append(inbox)
        _do(*inbox.get())


def _do(work: Callable[[], T], future: Future[T]) -> None:
    """Work finds no context variable and no event loop that earlier work left in the thread."""
    try:
        if set_event_loop := getattr(sys.modules.get("asyncio"), "set_event_loop", None):
            set_event_loop(None)
        future.set_result(Context().run(work))
    except BaseException as error:  # whoever waits must hear of it, even of a sys.exit()
        future.set_exception(error)


def wait_for_any(futures: Collection[Future[Any]], stop: Stop, timeout: float | None) -> None:
    wait([*futures, stop], timeout, FIRST_COMPLETED)
    if stop.done() and not any(future.done() for future in futures):
        raise Interrupted


def unless_stopped(work: Callable[[], T], stop: Stop) -> T:
    future = in_background(work)
    wait_for_any([future], stop, None)
    if stop.done():
        raise Interrupted
    return future.result()
