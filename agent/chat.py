"""Glassloop from Python: `Chat().ask("What is 3847 * 291?").answer`."""

from collections.abc import Callable, Iterable
from typing import Any

from agent import keys
from agent.answer_format import checked_schema
from agent.events import Call, Decision, Json
from agent.log import Log
from agent.models.providers import environment_url
from agent.registry import open_conversation
from agent.runner import Agent, Conversation
from agent.settings import load_env, make_settings
from agent.storage.database import StorageError
from agent.tool import Tool, make_tool
from agent.toolbox import Toolbox
from agent.tools import DEFAULT, built_in
from agent.turn import Turn


class Chat:
    """One conversation. Each method returns when the run has an answer, or has stopped.

    `tools` are names of built-in tools, or your own functions. The other keywords are
    `provider`, `model`, `base_url` and the rest of the fields of `events.Settings`.
    """

    def __init__(
        self,
        tools: Iterable[str | Tool | Callable[..., object]] = DEFAULT,
        *,
        api_key: str = "",
        save: bool = True,
        **choices: Any,
    ) -> None:
        load_env()
        if api_key and not (choices.get("provider") or choices.get("base_url")):
            choices["base_url"] = environment_url()  # not a provider that some other key implies
        settings = make_settings(**choices)
        if settings.answer_schema is not None:
            checked_schema(settings.answer_schema)
        if api_key:
            keys.give(settings.base_url, api_key)
        self.agent = Agent(settings, tuple(map(_as_tool, tools)))
        self.conversation = open_conversation() if save else Conversation(Log())

    @property
    def log(self) -> Log:
        return self.conversation.log

    @property
    def waiting(self) -> list[Call]:
        """The calls that wait for `approve` or `deny`."""
        return Toolbox(self.agent.tools).waiting_for_approval(self.log) if self.log.turns else []

    def ask(self, question: str) -> Turn:
        self.conversation.ask(question, self.agent)
        return self.finish()

    def resume(self) -> Turn:
        """Go on after the iteration limit, or retry after a failure."""
        self.conversation.resume(self.agent)
        return self.finish()

    def approve(self, call: Call, arguments: Json | None = None) -> Turn:
        self.conversation.decide(Decision(call.id, True, arguments=arguments), self.agent)
        return self.finish()

    def deny(self, call: Call, reason: str = "") -> Turn:
        self.conversation.decide(Decision(call.id, False, reason), self.agent)
        return self.finish()

    def finish(self) -> Turn:
        try:
            self.conversation.join()
        except KeyboardInterrupt:
            self.conversation.stop()
            raise
        if self.conversation.storage_error:
            raise StorageError(self.conversation.storage_error)
        if not self.log.turns:
            raise ValueError("Nothing has been asked yet.")
        return self.log.turn


def _as_tool(tool: str | Tool | Callable[..., object]) -> Tool:
    if not isinstance(tool, str):
        return tool if isinstance(tool, Tool) else make_tool(tool)
    known = {one.name: one for one in built_in()}
    if tool not in known:
        raise ValueError(f"There is no tool named {tool!r}. Built in: {', '.join(known)}.")
    return known[tool]
