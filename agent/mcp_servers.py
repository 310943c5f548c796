"""MCP servers. Each connects in its own thread, so a slow or dead one never holds up the chat."""

import asyncio
import atexit
import contextlib
import logging
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal
from weakref import WeakSet

from agent import files, keys
from agent.events import Json
from agent.tool import Tool, ToolError
from agent.tools import mcp_client, mcp_config, mcp_tool

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

CHECK_SECONDS = 10.0  # how often a server is asked for its tools, which shows that it is alive
STOP_SECONDS = 8.0

# Failures show as a server's state. Without this the SDK also prints tracebacks in the terminal.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Server:
    def __init__(self, name: str, entry: mcp_config.Entry) -> None:
        self.name = name
        self.entry = entry
        self.state: Literal["connecting", "ready", "down"] = "connecting"
        self.error = ""
        self.tools: list[Tool] = []  # kept while it is down, so that the user's toggles last
        self._link: tuple[Client, asyncio.AbstractEventLoop] | None = None
        self._settled = threading.Event()
        self._stop = threading.Event()
        self._lock = threading.RLock()
        self.reconnect()

    def reconnect(self) -> None:
        """Drop the connection and make a new one. Returns at once."""
        with self._lock:
            self.close()
            self.state, self.error = "connecting", ""
            self._settled.clear()
            self._stop = threading.Event()
            thread = threading.Thread(target=self._run, args=(self._stop,), daemon=True)
            thread.start()
            _threads.add(thread)

    def close(self) -> None:
        self._go_down(self._stop, "It was disconnected.")

    def wait(self, seconds: float) -> None:
        """Block until it is ready or down, or the time is up."""
        self._settled.wait(seconds)

    def call(self, name: str, arguments: Json) -> "CallToolResult":
        from mcp.shared import exceptions

        link, stop = self._link, self._stop
        if not link:
            raise ToolError(f"The MCP server '{self.name}' is {self.state}. {self.error}".strip())
        client, loop = link
        request = client.call_tool(name, arguments, mcp_tool.CALL_SECONDS)
        try:
            return asyncio.run_coroutine_threadsafe(request, loop).result(mcp_tool.CALL_SECONDS + 1)
        except (exceptions.RequestTimeoutError, TimeoutError):
            problem = "did not answer in time. The call may still have run"
        except (exceptions.ConnectionClosedError, exceptions.SessionNotFoundError, CancelledError):
            self._go_down(stop, "The connection was lost.")
            problem = "went down. The call may or may not have run"
        except exceptions.MCPError as error:
            problem = f"refused the call: {error}"
        raise ToolError(f"The MCP server '{self.name}' {problem}.")

    def _run(self, stop: threading.Event) -> None:
        with tempfile.TemporaryFile("w+", errors="replace") as stderr:
            try:
                asyncio.run(self._serve(stop, stderr))
            except (Exception, asyncio.CancelledError) as error:
                self._go_down(stop, mcp_client.explain(error, self.entry, stderr))

    async def _serve(self, stop: threading.Event, stderr: IO[str]) -> None:
        """Hold the connection until it fails or `stop` is set. Leaving it ends the child."""
        import anyio

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._hold, stop, stderr)
            while not stop.is_set():
                await anyio.sleep(0.1)
            tasks.cancel_scope.cancel()

    async def _hold(self, stop: threading.Event, stderr: IO[str]) -> None:
        from mcp.shared.exceptions import RequestTimeoutError

        async with mcp_client.connect(self.entry, stderr) as client:
            listed, known = await mcp_client.list_tools(client), None
            while True:
                if listed != known:
                    tools = [mcp_tool.adapt(self.name, tool, self.call) for tool in listed]
                    self._go_up(stop, client, tools)
                    known = listed
                await asyncio.sleep(CHECK_SECONDS)
                with contextlib.suppress(RequestTimeoutError):  # it may be busy with a long call
                    listed = await mcp_client.list_tools(client)

    # `stop` belongs to one connection, so an old one cannot change the state of a new one.

    def _go_up(self, stop: threading.Event, client: "Client", tools: list[Tool]) -> None:
        with self._lock:
            if not stop.is_set():
                self._link = (client, asyncio.get_running_loop())
                self.tools, self.state = tools, "ready"
                self._settled.set()

    def _go_down(self, stop: threading.Event, error: str) -> None:
        with self._lock:
            if not stop.is_set():
                stop.set()
                self._link, self.error, self.state = None, keys.redact(error), "down"
                self._settled.set()


_running: dict[Path, tuple[bytes, list[Server]]] = {}
_threads: WeakSet[threading.Thread] = WeakSet()
_lock = threading.Lock()


def servers(config_path: str | Path, wait: float) -> list[Server]:
    """The servers in an `mcpServers` file, after up to `wait` seconds for them to connect.

    Raises ValueError for a bad file. When the file changes, only the changed servers restart.
    """
    file = files.full_path(config_path)
    data = files.read_bytes(file)
    with _lock:
        known, found = _running.get(file, (None, []))
        if data != known:
            found = _update(found, mcp_config.parse(file, data))
            _running[file] = (data, found)
    deadline = time.monotonic() + wait
    for server in found:
        server.wait(max(0, deadline - time.monotonic()))
    return list(found)


def _update(old: list[Server], entries: dict[str, mcp_config.Entry]) -> list[Server]:
    kept = {server.name: server for server in old if entries.get(server.name) == server.entry}
    for server in old:
        if server.name not in kept:
            server.close()
    return [kept.get(name) or Server(name, entry) for name, entry in entries.items()]


@atexit.register
def close_all() -> None:
    """Disconnect from every server, and wait for the ones that we started to end."""
    with _lock:
        for _, found in _running.values():
            _update(found, {})
        _running.clear()
    for thread in list(_threads):
        thread.join(STOP_SECONDS)
