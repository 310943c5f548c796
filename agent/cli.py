"""The `glassloop` command: reads the arguments, and only then imports what they need."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import NoReturn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if "--json" in sys.argv:  # a script reads standard output even when its options are wrong
            print(
                json.dumps({"status": "failed", "answer": None, "error": message, "iterations": []})
            )
        super().error(message)


def main() -> int:
    arguments = _parser().parse_args()
    if arguments.command is None:
        return _open_web_chat(arguments)

    from agent.terminal import commands

    return commands.run(arguments)


def _parser() -> Parser:
    parser = Parser(prog="glassloop", description="With no command, opens the chat in a browser.")
    parser.add_argument("--port", type=int, help="the web chat's port (default: 8501 or the next)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(dest="command")

    _add_agent_options(commands.add_parser("chat", help="chat in the terminal"))

    ask = commands.add_parser("ask", help="ask one question; exits with 0 only on an answer")
    ask.add_argument("question")
    ask.add_argument("--json", action="store_true", help="print the whole run as one JSON object")
    ask.add_argument("--schema", metavar="FILE", help="a JSON Schema that the answer must fit")
    ask.add_argument("--examples", metavar="FILE", help="example questions and answers for it")
    _add_agent_options(ask)

    docs = commands.add_parser("docs", help="manage documents")
    add = docs.add_subparsers(dest="action", required=True).add_parser("add", help="index files")
    add.add_argument("files", nargs="+", metavar="FILE")
    return parser


def _add_agent_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--provider", metavar="NAME", help="builtin, openai, deepseek, ollama, ...")
    add("--model", metavar="NAME", help="a model's name; for builtin, a GGUF file or hub reference")
    add("--protocol", choices=["auto", "native", "steps"], default="auto")
    add("--one-step", action="store_true", help="under steps, one step per request")
    add("--tools", metavar="A,B", help="the tools to switch on; '' for a plain chat")
    add("--tool-file", metavar="FILE", help="a Python file whose public functions become tools")
    add("--mcp-config", metavar="FILE", help="a JSON file of mcpServers")
    add("--max-iterations", type=int, default=10, metavar="N", help="default: 10")
    add("--system-prompt", default="", metavar="TEXT")
    add("--sample-weather", action="store_true", help="a fixed table in place of live weather")


def _open_web_chat(arguments: argparse.Namespace) -> int:
    import subprocess
    import tomllib

    package = Path(__file__).parent
    root = package / "web" if (package / "web" / "app.py").exists() else package.parent
    config = tomllib.loads((root / ".streamlit" / "config.toml").read_text("utf-8"))
    # As flags, the safety settings also win over STREAMLIT_* variables left from other projects.
    flags = [
        f"--{section}.{name}={str(value).lower()}"
        for section in ("server", "browser", "client")
        for name, values in config[section].items()
        for value in (values if isinstance(values, list) else [values])
    ]
    flags += [f"--server.port={arguments.port}"] if arguments.port else []
    flags += ["--server.headless=true"] if arguments.no_browser else []
    # -P keeps the current folder off the import path: it may hold an `agent.py` of its own.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(root / "app.py"), *flags]
    if os.name == "posix":  # Windows cannot replace a process
        os.execv(sys.executable, command)
    return subprocess.call(command)
