"""From the environment, `.env` and a user's choices to the Settings of a run."""

import io
import os
import re
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from agent import keys
from agent.events import Settings
from agent.files import read_text
from agent.models.providers import (
    PROVIDERS,
    environment_key,
    environment_url,
    provider_at,
    tidy_url,
)

ENV_FILES = (Path(".env"), Path(__file__).parent.parent / ".env")  # this folder, or the checkout
ENDPOINT = ("OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL")
POSITIVE_NUMBER = re.compile(r"(?=.*[1-9])\d{1,6}(\.\d+)?")
QUOTED_WINDOWS_PATH = re.compile(r'''(=\s*)"((?:[A-Za-z]:|\.\.?)\\[^"'\r\n]*)"''')


def load_env() -> None:
    """Add the settings in `.env` to the environment. What is already set there wins."""
    _accept_old_name(os.environ)
    if file := next(filter(Path.is_file, ENV_FILES), None):
        saved = _read_env(file)
        _accept_old_name(saved)
        _keep_key_with_its_url(saved)
        os.environ.update({name: saved[name] for name in saved if not os.environ.get(name)})
    keys.protect_environment()


def _read_env(file: Path) -> dict[str, str]:
    """With no interpolation: a `$` in a password is a `$`, and a file cannot read other keys."""
    # In double quotes, the \n of "C:\new" would be read as a line break.
    text = io.StringIO(QUOTED_WINDOWS_PATH.sub(r"\1'\2'", read_text(file)), newline=None)
    lines = list(parse_stream(text))
    for line in lines:
        # Were a URL's line skipped, the key beside it would go to OpenAI.
        if line.error and (name := re.search(r"([A-Z_]+)\s*[=:]", line.original.string)):
            raise ValueError(f"{file} cannot be read at {name[1]}. Check its = and its quotes.")
    return {line.key: line.value.strip() for line in lines if line.key and line.value}


def _accept_old_name(values: MutableMapping[str, str]) -> None:
    if values.get("OPENAI_API_BASE") and not values.get("OPENAI_BASE_URL"):
        values["OPENAI_BASE_URL"] = values["OPENAI_API_BASE"]


def _keep_key_with_its_url(saved: dict[str, str]) -> None:
    """If the shell and the file name different endpoints, one's key must not go to the other's."""
    saved_url = tidy_url(saved.get("OPENAI_BASE_URL", "")) or PROVIDERS["openai"].base_url
    # The shell's endpoint wins if it has a URL. Otherwise the file's does.
    loser = saved if os.environ.get("OPENAI_BASE_URL") else os.environ
    loser_has_endpoint = loser.get("OPENAI_BASE_URL") or loser.get("OPENAI_API_KEY")
    if loser_has_endpoint and saved_url != environment_url():
        keys.protect(loser.get("OPENAI_API_KEY", ""))
        for name in ENDPOINT:
            loser.pop(name, None)


def default_provider() -> str | None:
    """The provider that the environment points to, if any."""
    if os.environ.get("OPENAI_BASE_URL"):
        return provider_at(environment_url())
    with_key = (name for name, p in PROVIDERS.items() if p.base_url and environment_key(p.base_url))
    return next(with_key, None)


def default_url(provider: str) -> str:
    if os.environ.get("OPENAI_BASE_URL") and provider in ("custom", default_provider()):
        return environment_url()
    return PROVIDERS[provider].base_url


def default_model(provider: str, base_url: str) -> str:
    from_environment = os.environ.get("OPENAI_MODEL", "").strip()
    is_meant = base_url == environment_url() or provider == default_provider()
    return (from_environment if is_meant else "") or PROVIDERS[provider].model


def make_settings(
    provider: str | None = None, model: str | None = None, base_url: str | None = None, **rest: Any
) -> Settings:
    """Settings with every gap filled from the environment or the preset. Raises ValueError."""
    provider = provider or _implied_provider(model or "", base_url)
    if provider not in PROVIDERS:
        raise ValueError(f"Unknown provider {provider!r}. Choose from: {', '.join(PROVIDERS)}.")
    if provider in ("builtin", "you"):
        base_url = ""
    else:
        base_url = checked_url(base_url or default_url(provider))
    context = rest.pop("context_tokens", None) or default_context(provider)
    settings = Settings(
        provider=provider,
        base_url=base_url,
        model=model or default_model(provider, base_url),
        context_tokens=context,
        **rest,
    )
    if settings.protocol not in ("auto", "native", "steps"):
        raise ValueError("The protocol must be auto, native or steps.")
    if settings.max_iterations < 1:
        raise ValueError("Max iterations must be at least 1.")
    if not POSITIVE_NUMBER.fullmatch(os.environ.get("GLASSLOOP_TIMEOUT") or "1"):
        raise ValueError("GLASSLOOP_TIMEOUT must be a number of seconds, such as 300.")
    return settings


def default_context(provider: str) -> int:
    wanted = os.environ.get("GLASSLOOP_CONTEXT_TOKENS", "").strip()
    if not wanted or provider == "builtin":
        return PROVIDERS[provider].context_tokens
    if not wanted.isdecimal() or int(wanted) < 512:
        raise ValueError("GLASSLOOP_CONTEXT_TOKENS must be a whole number, 512 or more.")
    return int(wanted)


def checked_url(url: str) -> str:
    url = tidy_url(url)
    if not re.match(r"(?i)https?://", url):
        raise ValueError("The base URL must start with http:// or https://.")
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0 or re.search(r"\s", url):
            raise ValueError
    except ValueError as error:
        raise ValueError("The base URL's host or port is not valid.") from error
    if "@" in parts.netloc or parts.query:  # the URL is saved with every run; a key must not be
        raise ValueError("The base URL must not hold a password or a query. Give the key apart.")
    return url


def _implied_provider(model: str, base_url: str | None) -> str:
    if base_url:
        return provider_at(base_url)
    configured = default_provider()
    if model.lower().endswith(".gguf") and (not configured or Path(model).expanduser().is_file()):
        return "builtin"
    if configured or "/" in model:
        return configured or "builtin"
    raise ValueError(
        "No model is set up. Put a key in .env, such as OPENAI_API_KEY, or use the built-in "
        "model with --provider builtin."
    )
