"""Keep one model server running for this process."""

import atexit
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from agent.events import Json
from agent.models.builtin import store, worker
from agent.models.builtin.errors import BuiltinError

CONTEXT_TOKENS = 8192


@dataclass(frozen=True)
class Server:
    model: str
    process: subprocess.Popen[str]
    base_url: str
    api_key: str
    saved_prompt: Path


_lock = threading.Lock()
_server: Server | None = None


def serve(model: str, progress: store.Progress) -> tuple[str, str]:
    """The base URL and key of a server for `model`, which is fetched and started if need be.

    One model is in memory at a time: asking for another ends the first.
    """
    global _server
    if not (server := _serving(model)):
        path = store.fetch(model, progress)
        _check_gguf(path)  # before a working model is given up for it
        with _lock:
            if not (server := _serving(model)):
                stop()
                progress("load", 0.0)
                server = _server = _start(model, path)
                progress("load", 1.0)
    return server.base_url, server.api_key


def prepare(request: Json) -> None:
    """Give the server a head start on its first request."""
    from agent.models.builtin import prompt_cache

    if server := _server:
        prompt_cache.prepare(server.base_url, server.api_key, server.saved_prompt, request)


@atexit.register
def stop() -> None:
    """End the server and free its memory."""
    if _server and _server.process.returncode is None:
        _end(_server.process)


def _serving(model: str) -> Server | None:
    server = _server
    return server if server and server.model == model and server.process.poll() is None else None


def _check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise BuiltinError(f"{path} is not a GGUF model file.")
    except OSError as error:
        raise BuiltinError(f"{path} could not be read: {error.strerror}.") from error


def _start(model: str, path: Path) -> Server:
    key = secrets.token_urlsafe(32)
    threads = os.environ.get("GLASSLOOP_THREADS", "")
    saved_prompt = store.saved_prompt(path)
    settings = {
        "path": str(path),
        "name": model,
        "key": key,  # sent through the pipe, because anyone can read a command line
        "prompts": f"{saved_prompt.parent}{os.sep}",
        "context": CONTEXT_TOKENS,
        "threads": int(threads) if threads.isdecimal() else -1,  # -1: one for each core
    }
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            process_group=0,  # Ctrl-C in the terminal stops a reply, not the model
        )
        assert process.stdin and process.stdout
        try:
            print(json.dumps(settings), file=process.stdin, flush=True)
            if address := process.stdout.readline().strip():
                return Server(model, process, f"{address}/v1", key, saved_prompt)
            log.seek(0)
            raise BuiltinError(f"{path} could not be loaded: {_cause(log.read())}.")
        except BaseException:
            _end(process)
            raise


def _cause(log: str) -> str:
    """The line of llama.cpp's log that says why it stopped."""
    _, found, rest = log.partition("error loading model: ")
    lines = (rest if found else log).strip().splitlines()
    if not lines:
        return "the process ended, perhaps for lack of memory"
    return lines[0 if found else -1].rstrip(".")


def _end(process: subprocess.Popen[str]) -> None:
    with process:  # closes the pipes and waits
        process.kill()
