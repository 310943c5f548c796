"""Asking an endpoint what it offers, and whether it works."""

from concurrent.futures import Future
from functools import lru_cache

from agent.waiting import in_background


@lru_cache(maxsize=32)
def model_names(base_url: str, key: str) -> Future[list[str]]:
    """Asked once, in the background, so that a slow server never holds up the page."""

    def ask() -> list[str]:
        from agent.models.client import Client

        with Client(base_url, key, patience=10) as client:
            return client.models()

    return in_background(ask)


def say_hello(base_url: str, key: str, model: str) -> None:
    """A real request, since many servers list their models to any key. Raises a Fault."""
    from agent.models.client import Client

    messages = [{"role": "user", "content": "Reply with OK."}]
    with Client(base_url, key, patience=30) as client:
        client.complete({"model": model, "messages": messages, "stream": True}, lambda draft: None)
