"""HTML from the templates in `assets/`. Jinja escapes every value, so text stays text."""

import json
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from agent.text import short
from pages.ui import text
from pages.ui.words import translate

ASSETS = Path(__file__).parent / "assets"


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


@cache
def macros(template: str, language: str) -> Any:
    """A template's macros, as functions that return HTML."""
    return _environment(language).get_template(template).module


@cache
def _environment(language: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["t"] = partial(translate, language)
    environment.filters |= {
        "markdown": text.markdown,
        "highlight": text.highlight,
        "short": short,
        "json": partial(json.dumps, ensure_ascii=False),
        "seconds": lambda s: f"{s:.1f} s" if s >= 0.1 else f"{s * 1000:.0f} ms",
        "count": "{:,}".format,
    }
    return environment
