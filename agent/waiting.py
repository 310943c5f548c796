"""Waiting for slow work in a way that Stop can cut short.

Python cannot kill a thread, so the work runs in one and we give up waiting for it instead.
"""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
Stop = Future[None]  # completed when the user presses Stop


class Interrupted(Exception):
    """The user pressed Stop."""


def in_background(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # whoever waits must hear of it, even of a sys.exit()
            future.set_exception(error)

    # A daemon, unlike a pool's thread, does not keep the program open when its work hangs.
    threading.Thread(target=run, daemon=True).start()
    return future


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
