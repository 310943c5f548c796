"""The standard `mcpServers` file, checked, with its secrets protected."""

import json
import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pydantic

from agent import keys
from agent.text import decode

SECRET_NAME = re.compile(r"key|token|secret|pass|auth(?!or\b)|credential|cookie|_pat$", re.I)
VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")  # ${NAME} or ${NAME:-default}


class Entry(pydantic.BaseModel):
    """One server: a command to start, or a URL to connect to."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False


def parse(file: Path, data: bytes) -> dict[str, Entry]:
    """The servers by name. Errors never quote a value, which could be a key."""
    try:
        config = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise ValueError(f"{file}, line {error.lineno}: not valid JSON: {error.msg}.") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file} is not a JSON file.") from error
    listed = config.get("mcpServers") if isinstance(config, dict) else None
    if not isinstance(listed, dict):
        raise ValueError(f'{file} must look like {{"mcpServers": {{"name": {{...}}}}}}.')
    entries = {name: _entry(raw, f"{file}: server '{name}'") for name, raw in listed.items()}
    return {name: entry for name, entry in entries.items() if not entry.disabled}


def _entry(raw: object, place: str) -> Entry:
    try:
        entry = Entry.model_validate(raw)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        reason = f"has a bad `{field}`: {problem['msg']}" if field else "must be a JSON object"
        raise ValueError(f"{place} {reason}.") from None
    if not entry.disabled and bool(entry.command) == bool(entry.url):
        raise ValueError(f"{place} needs either a `command` or a `url`.")
    return entry


def filled_in(entry: Entry) -> Entry:
    """The entry with each ${NAME} taken from the environment, and its secrets protected."""
    # Filling in the JSON text reaches every field at once.
    entry = Entry.model_validate_json(VARIABLE.sub(_variable, entry.model_dump_json()))
    named = [*entry.env.items(), *entry.headers.items(), *parse_qsl(urlsplit(entry.url).query)]
    options = zip(entry.args, entry.args[1:], strict=False)
    named += [(option, value) for option, value in options if re.fullmatch(r"--[\w-]+", option)]
    named += [(arg.partition("=")[0], arg.partition("=")[2]) for arg in entry.args]
    for name, value in named:
        if SECRET_NAME.search(name):
            keys.protect(value)
            keys.protect(value.rpartition(" ")[2])  # the token without "Bearer"
    for value in (entry.url, *entry.args, *entry.env.values()):
        for password in re.findall(r"://[^/:@]*:([^/@]+)@", value):
            keys.protect(password)
    return entry


def _variable(found: re.Match[str]) -> str:
    name, default = found.groups()
    if value := os.environ.get(name):
        if SECRET_NAME.search(name):
            keys.protect(value)
        return json.dumps(value)[1:-1]
    if default is None:
        raise ValueError(f"{name} is not set in the environment or .env")
    return str(default)
