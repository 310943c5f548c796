"""What a lesson is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from agent.events import Json
from agent.lessons.bench import Script
from agent.log import Log
from agent.tool import Tool


@dataclass(frozen=True)
class Trial:
    """What a Run button does. Only the model comes from the sidebar."""

    key: str
    question: str
    tools: tuple[Tool, ...] = ()
    settings: Json = field(default_factory=dict)
    script: Script | None = None  # runs in place of the loop
    findings: Callable[[Log], str] = lambda log: ""  # HTML about a run that has ended


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    trial: Trial
    code: tuple[Callable[..., Any], ...]


@dataclass(frozen=True)
class Mistake:
    title: str
    text: str
    wrong: Trial
    right: Trial
