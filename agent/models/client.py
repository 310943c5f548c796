"""One connection to an OpenAI-compatible server. The only file that imports openai."""

import math
import os
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Self

import httpx2
import openai
from pydantic_core import to_json

from agent.events import Json, Note, Raw
from agent.faults import Fault, Problem, Repair
from agent.log import Draft
from agent.models.errors import explain
from agent.models.providers import PROVIDERS
from agent.models.stream import read_stream
from agent.waiting import Stop, in_background

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PLAIN_HEADERS = b"host accept accept-encoding content-type content-length user-agent".split()


class Client:
    def __init__(
        self, base_url: str, key: str, stop: Stop | None = None, patience: float = 0
    ) -> None:
        if not (key.isascii() and key.isprintable()):
            raise Fault(Problem.BAD_KEY, "The key holds a character that no key has.")
        local = httpx2.URL(base_url).host in LOOPBACK
        # A local model may read a long prompt for minutes before its first token.
        self.patience = float(
            patience or os.environ.get("GLASSLOOP_TIMEOUT") or (600 if local else 120)
        )
        self.base_url, self._key, self._stop = base_url, key, stop or Stop()
        self._ends_unmarked = False
        self._closed, self._give_up_at = threading.Event(), math.inf
        self._sockets: list[socket.socket] = []
        self._sdk = openai.OpenAI(
            base_url=base_url,
            api_key=key or "none",  # given no key, the SDK would send OPENAI_API_KEY to any URL
            max_retries=0,  # we retry ourselves, where the user can see it and stop it
            timeout=httpx2.Timeout(self.patience, connect=10),
            http_client=httpx2.Client(
                verify=_certificates(),
                trust_env=not local,  # no proxy for this computer
                event_hooks={"request": [self._prepare]},
            ),
        )
        self._stop.add_done_callback(lambda _: self._hang_up())

    def __enter__(self) -> Self:
        in_background(self._watch)
        return self

    def __exit__(self, *_: object) -> None:
        self._hang_up()  # first, since a socket that has been closed can no longer be shut down
        self._closed.set()
        self._sdk.close()

    def complete(self, request: Json, show: Callable[[Draft], None]) -> Raw:
        try:
            with self._as_faults(request):
                return self._send(request, show)
        except Fault as fault:
            if fault.problem is not Problem.UNMARKED_END or not fault.raw:
                raise
            # Once, it may have been cut off. Twice, that is how this server ends its replies.
            if not self._ends_unmarked:
                self._ends_unmarked = True
                raise
            return replace(fault.raw, notes=(*fault.raw.notes, Note(Repair.NO_END_MARK)))

    def models(self) -> list[str]:
        with self._as_faults({}):
            response = self._sdk.get("/models", cast_to=httpx2.Response)
        try:
            return sorted(model["id"].removeprefix("models/") for model in response.json()["data"])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Fault(Problem.WRONG_URL, "The reply was not a list of models.") from error

    def _send(self, request: Json, show: Callable[[Draft], None]) -> Raw:
        # `post` sends the body untouched, and gives us the bytes: the SDK's own stream reader
        # hides how a stream ended, and fails on some real servers.
        url, body = f"{self.base_url}/chat/completions", to_json(request)
        response = self._sdk.post(url, content=body, cast_to=httpx2.Response, stream=True)
        with closing(response):
            is_llama = response.headers.get("server") == "llama.cpp"
            if "tools" in request and is_llama and self._template_lacks_tools:
                detail = "The model's chat template has no place for tools."
                raise Fault(Problem.NO_TOOLS, detail, refused="tools")
            pieces = response.iter_bytes()
            raw = read_stream(pieces, request, show, self.patience)
            # llama.cpp hangs up a moment after a stream, so its connection must not be used again.
            if not is_llama:
                self._read_to_the_end(pieces)
            return raw

    @cached_property
    def _template_lacks_tools(self) -> bool:
        """llama.cpp then drops the tools without a word. Only its /props says so."""
        url = f"{self.base_url.removesuffix('/v1')}/props"
        with suppress(openai.APIError, ValueError, LookupError, TypeError):
            response = self._sdk.get(url, cast_to=httpx2.Response, options={"timeout": 10})
            return response.json()["chat_template_caps"]["supports_tools"] is False
        return False

    def _read_to_the_end(self, pieces: Iterator[bytes]) -> None:
        """Only then can the connection be used again."""
        self._give_up_at = time.monotonic() + 0.2
        with suppress(httpx2.RequestError):
            deque(pieces, maxlen=0)
        self._give_up_at = math.inf

    def _watch(self) -> None:
        """Some servers never end a response, though the reply in it is complete."""
        while not (self._closed.wait(0.1) or self._stop.done()):
            if time.monotonic() > self._give_up_at:
                self._hang_up()

    @contextmanager
    def _as_faults(self, request: Json) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            raise explain(error.status_code, error.body, request, error.response.headers) from error
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            raise Fault(_network_problem(cause), f"{self.base_url}: {cause}") from error

    def _prepare(self, request: httpx2.Request) -> None:
        request.extensions["trace"] = self._note_socket
        if self.base_url != PROVIDERS["openai"].base_url:
            # The SDK adds headers from OPENAI_ORG_ID and the like, which are for OpenAI alone.
            plain = [pair for pair in request.headers.raw if pair[0].lower() in PLAIN_HEADERS]
            key = [(b"Authorization", f"Bearer {self._key}".encode())] if self._key else []
            request.headers = httpx2.Headers(plain + key)

    def _note_socket(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.append(info["return_value"].get_extra_info("socket"))
            if self._stop.done():  # pressed while we were connecting
                self._hang_up()

    def _hang_up(self) -> None:
        """Tell the server to stop writing. Unlike `close`, this wakes a thread that is reading."""
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def _network_problem(error: BaseException | None) -> Problem:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Problem.DOWN
    return Problem.STALLED if isinstance(error, httpx2.TimeoutException) else Problem.BROKEN_STREAM


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()  # slow to load, so every client shares one
