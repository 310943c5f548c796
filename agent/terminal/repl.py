"""`glassloop chat`: ask, watch the trace, and approve calls at a prompt."""

import json
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import TextIO

from agent.chat import Chat
from agent.events import Call, Decision
from agent.protocols.parsing import parse_json
from agent.terminal.report import why_stopped
from agent.terminal.trace import follow, say
from agent.tool import Tool

HELP = "/continue goes on after a limit or a failure. Ctrl+C stops a run. /exit leaves."


def run(chat: Chat, output: TextIO, current_tools: Callable[[], list[Tool]]) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives `input` line editing and history)

    tools = ", ".join(tool.name for tool in chat.agent.tools) or "none"
    say(f"Model: {chat.agent.settings.model}. Tools: {tools}.\n{HELP}", output)
    with suppress(EOFError, KeyboardInterrupt):
        while (line := _read("\nYou: ", output)) not in ("/exit", "/quit"):
            try:
                chat.agent = replace(chat.agent, tools=tuple(current_tools()))  # files change
                _handle(line, chat, output)
            except ValueError as error:
                say(str(error), output)
    return 0


def _handle(line: str, chat: Chat, output: TextIO) -> None:
    if not line:
        return
    if line != "/continue":
        chat.conversation.ask(line, chat.agent)
    elif chat.log.turns and chat.log.turn.answer is None:
        chat.conversation.resume(chat.agent)
    else:
        raise ValueError("There is nothing to continue.")
    follow(chat, output, stream_answer=True)
    while chat.finish().status == "needs_approval":
        chat.conversation.decide(_decide(chat.waiting[0], output), chat.agent)
        follow(chat, output, stream_answer=True)
    if reason := why_stopped(chat.log.turn):
        say(f"{reason} Type /continue to go on.", output)


def _decide(call: Call, output: TextIO) -> Decision:
    arguments = json.dumps(call.arguments, indent=2, ensure_ascii=False)
    say(f"\nThe model wants to run {call.name} with:\n{arguments}", output)
    while True:
        choice = _read("Approve? [y]es, [a]lways in this chat, [e]dit, [n]o: ", output).lower()
        if choice in ("y", "yes", "a", "always"):
            return Decision(call.id, True, always=choice.startswith("a"))
        if choice in ("n", "no"):
            return Decision(call.id, False, _read("Reason, for the model: ", output))
        if choice in ("e", "edit"):
            with suppress(ValueError):
                if isinstance(edited := parse_json(_read("Arguments, as JSON: ", output)), dict):
                    return Decision(call.id, True, arguments=edited)
            say("That is not a JSON object.", output)


def _read(prompt: str, output: TextIO) -> str:
    with redirect_stdout(output):  # line editing works only on the real standard output
        return input(prompt).strip()
