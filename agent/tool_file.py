"""The user's own tools: every public function that one Python file defines."""

import contextlib
import inspect
import linecache
import re
import sys
import threading
import traceback
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from agent import files, keys
from agent.text import decode
from agent.tool import BadTool, Tool, make_tool

_loaded: dict[Path, tuple[bytes, list[Tool], list[str]]] = {}
_lock = threading.Lock()


def load(path: str | Path) -> tuple[list[Tool], list[str]]:
    """The file's tools, and its problems. The file runs again only when it has changed."""
    try:
        file = files.full_path(path)
        data = files.read_bytes(file)
    except ValueError as error:
        return [], [str(error)]
    with _lock:
        if file not in _loaded or _loaded[file][0] != data:
            _loaded[file] = (data, *_tools_in(file, data))
        _, tools, problems = _loaded[file]
    return list(tools), [keys.redact(problem) for problem in problems]


def _tools_in(file: Path, data: bytes) -> tuple[list[Tool], list[str]]:
    try:
        module = _run(file, decode(data))
    except (Exception, SystemExit) as error:
        return [], [_describe(error, file)]
    tools, problems = [], []
    for function in _public_functions(module):
        line = inspect.unwrap(function).__code__.co_firstlineno
        try:
            tools.append(replace(_tool(function, f"{file}, line {line}"), group=file.name))
        except BadTool as error:
            problems.append(str(error))
        except Exception as error:  # a type hint is code too, and can fail in any way
            problems.append(f"{file}, line {line}: {function.__name__} cannot be a tool: {error}")
    if not tools and not problems:
        problems.append(f"{file} defines no public function.")
    return tools, problems


def _run(file: Path, text: str) -> ModuleType:
    """Like `import`, but with no stale .pyc and no clash with an installed module's name."""
    source = re.sub(r"\r\n?", "\n", text)
    module = ModuleType(f"tool_file_{zlib.crc32(bytes(file))}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look their module up here
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[str(file)] = (len(source), None, lines, str(file))  # for inspect.getsource
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # so that it can import the files beside it
    with contextlib.redirect_stdout(sys.stderr):  # a stray print would spoil `ask --json`
        exec(compile(source, str(file), "exec"), vars(module))
    return module


def _public_functions(module: ModuleType) -> list[Callable[..., Any]]:
    named = [value for name, value in vars(module).items() if not name.startswith("_")]
    functions = [value for value in named if inspect.isroutine(value)]
    own = [f for f in functions if getattr(f, "__module__", None) == module.__name__]
    return list(dict.fromkeys(f for f in own if inspect.isfunction(inspect.unwrap(f))))


def _tool(function: Callable[..., Any], place: str) -> Tool:
    tool = make_tool(function)
    if not re.fullmatch(r"\w{1,64}", tool.name, re.ASCII):
        raise BadTool(f"{place}: {tool.name} needs a name of up to 64 of a-z, A-Z, 0-9 and _.")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise BadTool(f"{place}: {tool.name} must return its result, not yield it.")
    return tool


def _describe(error: BaseException, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(file):
        lines, message = [error.lineno], error.msg
    if isinstance(error, SystemExit):
        message = f"the file called sys.exit({message}) as it was loaded"
    place = f"{file}, line {lines[-1]}" if lines else file
    return f"{place}: {type(error).__name__}: {message}"
