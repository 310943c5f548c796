"""`glassloop ask`, `chat` and `docs add`."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from agent import answer_format, tool_file
from agent.chat import Chat
from agent.events import Json
from agent.files import read_text
from agent.keys import redact
from agent.models import builtin
from agent.settings import load_env
from agent.storage.database import StorageError
from agent.terminal import documents, repl, report
from agent.terminal.trace import follow, say
from agent.tool import Tool
from agent.tools import DEFAULT, built_in


def run(arguments: Namespace) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may lack some characters
            stream.reconfigure(errors="replace")
    output = sys.stdout
    try:
        with redirect_stdout(sys.stderr):  # a tool's own prints must not mix with the answer
            load_env()
            if arguments.command == "docs":
                return documents.add(arguments.files, output)
            chat = _make_chat(arguments)
            if arguments.command == "chat":
                return repl.run(chat, output, lambda: _chosen_tools(arguments))
            with _programs_print_to_stderr():
                result = _ask(chat, arguments)
    except (ValueError, StorageError) as error:
        result = report.failed(redact(str(error)))
    except KeyboardInterrupt:
        result = report.failed("Stopped.")
    if getattr(arguments, "json", False):
        print(json.dumps(result))
    elif result["answer"] is None:
        say(result["error"], sys.stderr)
    else:
        say(result["answer"], output)
    return 0 if result["status"] == "answered" else 1


@contextmanager
def _programs_print_to_stderr() -> Iterator[None]:
    """A program that a tool starts writes straight to the descriptor, past `sys.stdout`."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def _ask(chat: Chat, arguments: Namespace) -> Json:
    chat.conversation.ask(arguments.question, chat.agent)
    if not arguments.json or sys.stderr.isatty():
        follow(chat, sys.stderr, stream_answer=False)
    chat.finish()
    return report.of(chat)


def _make_chat(arguments: Namespace) -> Chat:
    names = "provider", "model", "protocol", "one_step", "max_iterations", "system_prompt"
    choices = {name: getattr(arguments, name) for name in (*names, "sample_weather")}
    if getattr(arguments, "schema", None):
        schema = answer_format.parse_schema(read_text(arguments.schema))
        examples = read_text(arguments.examples) if arguments.examples else ""
        choices |= {
            "answer_schema": schema,
            "examples": answer_format.parse_examples(examples, schema),
        }
    elif getattr(arguments, "examples", None):
        raise ValueError("--examples needs --schema.")
    chat = Chat(_chosen_tools(arguments), **choices)
    settings = chat.agent.settings
    if settings.provider == "builtin" and settings.model == builtin.DEFAULT_MODEL:
        _state_download_size()
    return chat


def _state_download_size() -> None:
    if not builtin.is_downloaded(builtin.DEFAULT_MODEL):
        size = builtin.DOWNLOAD_BYTES / 1e9
        say(f"The built-in model is a one-time download of {size:.1f} GB.", sys.stderr)


def _chosen_tools(arguments: Namespace) -> list[Tool]:
    own = _file_tools(arguments.tool_file or os.environ.get("GLASSLOOP_TOOL_FILE"))
    served, down = _mcp_tools(arguments.mcp_config or os.environ.get("GLASSLOOP_MCP_CONFIG"))
    own += served
    known = {tool.name: tool for tool in (*built_in(), *own)}
    asked = DEFAULT if arguments.tools is None else arguments.tools.replace(",", " ").split()
    listed = [name for name in asked if name.partition("__")[0] not in down]
    if unknown := [name for name in listed if name not in known]:
        raise ValueError(f"There is no tool named {unknown[0]!r}. Choose from: {', '.join(known)}.")
    # Your own tools are all on, unless --tools picks among them or switches everything off.
    picks_own = arguments.tools and any(tool.name in listed for tool in own)
    if listed and not picks_own:
        listed = [*listed, *(tool.name for tool in own)]
    return [known[name] for name in dict.fromkeys(listed)]


def _file_tools(path: str | None) -> list[Tool]:
    tools, problems = tool_file.load(path) if path else ([], [])
    if problems and not tools:
        raise ValueError("\n".join(problems))
    for problem in problems:
        say(problem, sys.stderr)
    return list(tools)


def _mcp_tools(path: str | None) -> tuple[list[Tool], list[str]]:
    """The servers' tools, and the names of the servers that are down."""
    if not path:
        return [], []

    from agent import mcp_servers

    servers = mcp_servers.servers(path, wait=30)
    down = [server for server in servers if server.state != "ready"]
    for server in down:
        say(f"MCP server {server.name} is {server.state}. {server.error}", sys.stderr)
    return [tool for server in servers for tool in server.tools], [server.name for server in down]
