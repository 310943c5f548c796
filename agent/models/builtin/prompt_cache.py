"""Keep what the model made of the system prompt on disk, so that a new server need not read it.

Reading it takes a processor about half a minute, which every `glassloop ask` would pay. Only the
system prompt and the tools are kept, never a conversation.
"""

import hashlib
import secrets
import threading
from contextlib import suppress
from pathlib import Path

import httpx2

from agent.events import Json

WORTH_SAVING = 50  # tokens that had to be read

_lock = threading.Lock()
_prepared: set[str] = set()  # by key, which is new for each server


def prepare(base_url: str, key: str, file: Path, request: Json) -> None:
    """Before a server's first request, load the saved prompt, and save it again if it differs."""
    with _lock:
        if key in _prepared:
            return
        _prepared.add(key)
        headers = {"Authorization": f"Bearer {key}"}
        address = base_url.removesuffix("/v1")
        http = httpx2.Client(base_url=address, headers=headers, timeout=600, trust_env=False)
        # All this only saves time. If it fails, the request itself reads the prompt.
        with http, suppress(httpx2.HTTPError, OSError):
            _load(http, file)
            if _read(http, request) > WORTH_SAVING:
                _save(http, file)


def _load(http: httpx2.Client, file: Path) -> None:
    """A saved file's name ends in its checksum, because a damaged one would crash the server."""
    for saved in file.parent.glob(f"{file.name}-*"):
        if saved == _with_checksum(file, saved):
            http.post("/slots/0?action=restore", json={"filename": saved.name})


def _read(http: httpx2.Client, request: Json) -> int:
    """Read the request's opening. Returns how many of its tokens were new to the server."""
    messages = [request["messages"][0], {"role": "user", "content": "Hello"}]
    body = {"messages": messages, "tools": request.get("tools", []), "max_tokens": 1, "id_slot": 0}
    reply = http.post("/v1/chat/completions", json=body).raise_for_status()
    return int(reply.json()["timings"]["prompt_n"])


def _save(http: httpx2.Client, file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in file.parent.glob(f"{file.name}-*"):
        old.unlink()
    draft = file.with_name(f"{file.name}-{secrets.token_hex(4)}")  # other processes save here too
    http.post("/slots/0?action=save", json={"filename": draft.name}).raise_for_status()
    draft.replace(_with_checksum(file, draft))


def _with_checksum(file: Path, saved: Path) -> Path:
    with saved.open("rb") as data:
        return file.with_name(f"{file.name}-{hashlib.file_digest(data, 'sha256').hexdigest()}")
