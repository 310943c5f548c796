"""Keys live in memory only, and are blanked out of any text on its way to the log."""

import os
import re

SECRET_NAME = re.compile(r"(KEY|APIKEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{,14}")
SHORTEST_SECRET = 8  # anything shorter is a stand-in such as "ollama", or an everyday word

given: dict[str, str] = {}  # base URL -> the key that was pasted or passed for it
_secrets: set[str] = set()


def protect(secret: str) -> None:
    """Blank this value out from now on."""
    if len(secret) >= SHORTEST_SECRET:
        _secrets.add(secret)


def protect_environment() -> None:
    """Except plain words: PGPASSWORD=postgres must not garble every question about Postgres."""
    for name, value in os.environ.items():
        if SECRET_NAME.search(name) and not PLAIN_WORD.fullmatch(value):
            protect(value.strip())


def give(base_url: str, key: str) -> None:
    """Use this key for this endpoint, and no other, until the program ends."""
    given[base_url.rstrip("/")] = key.strip()
    protect(key.strip())


def redact(text: str) -> str:
    """Text that is safe to store and send: no key, and no half of a surrogate pair."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[key removed]")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


protect_environment()
