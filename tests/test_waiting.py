"""Background work, whose threads are used again, and memory that is given back."""

import asyncio
import gc
import threading
import weakref
from contextlib import closing
from contextvars import ContextVar

import pytest

from agent import Chat
from agent.waiting import MOST_IDLE_THREADS, in_background
from tests.fake_model import steps


def test_work_that_hangs_holds_up_no_other_work():
    release = threading.Event()
    hanging = [in_background(release.wait) for _ in range(3 * MOST_IDLE_THREADS)]
    assert in_background(lambda: "done").result(timeout=10) == "done"
    release.set()
    assert all(future.result(timeout=10) for future in hanging)


def test_a_thread_is_used_again_but_keeps_no_context_variable():
    secret = ContextVar("secret", default="unset")

    def work():
        seen = secret.get()
        secret.set("left behind")
        return threading.current_thread(), seen

    threads, seen = zip(*(in_background(work).result(timeout=10) for _ in range(100)), strict=True)
    assert len(set(threads)) < 50
    assert set(seen) == {"unset"}


def test_a_closed_event_loop_does_not_reach_later_work():
    def work():
        try:
            loop = asyncio.get_event_loop()
        except RuntimeError:
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
        with closing(loop):
            return loop.run_until_complete(asyncio.sleep(0, "done"))

    assert [in_background(work).result(timeout=10) for _ in range(20)] == ["done"] * 20


@pytest.mark.parametrize("protocol", ["native", "steps"])
def test_a_conversation_that_is_let_go_leaves_memory(model, protocol):
    model.script(*[steps(("OUTPUT", "Hi"))] * 2)
    chat = Chat(protocol=protocol)
    first = weakref.ref(chat.ask("Hi"))
    chat.ask("Hi again")
    del chat
    for _ in range(100):  # a background thread may still be on its way out
        gc.collect()
        if first() is None:
            break
        threading.Event().wait(0.05)
    assert first() is None
