"""The MCP SDK's side of a connection: opening it, listing its tools, and saying why it failed."""

import shutil
import sysconfig
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO, TYPE_CHECKING, TextIO, cast

from agent import keys
from agent.tools.mcp_config import Entry, filled_in

if TYPE_CHECKING:
    import httpx2
    from mcp import Client, types

ANSWER_SECONDS = 60  # the first start of an npx or uvx server includes its download
MOST_PAGES = 100


@asynccontextmanager
async def connect(entry: Entry, stderr: IO[str]) -> AsyncIterator["Client"]:
    import httpx2
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

    entry = filled_in(entry)
    if entry.type == "sse":
        raise ValueError("the old SSE transport is not supported; use its streamable HTTP URL")
    timeout = httpx2.Timeout(10, read=None)  # a stream may be quiet; requests have their own limit
    async with httpx2.AsyncClient(
        headers=entry.headers, timeout=timeout, event_hooks={"response": [_check_access]}
    ) as http:
        if entry.url:
            transport = streamable_http_client(entry.url, http_client=http)
        else:
            child = StdioServerParameters(
                command=_find(entry.command), args=entry.args, env=entry.env, cwd=entry.cwd
            )
            transport = stdio_client(child, errlog=cast(TextIO, stderr))
        async with Client(transport, read_timeout_seconds=ANSWER_SECONDS) as client:
            yield client


async def _check_access(response: "httpx2.Response") -> None:
    if response.request.method == "POST" and response.status_code == 401:
        raise ValueError("the server wants a valid key in `headers` (HTTP 401)")


def _find(command: str) -> str:
    """A server installed beside Glassloop is found even if the environment is not activated."""
    beside_us = shutil.which(command, path=sysconfig.get_path("scripts"))
    return beside_us if beside_us and not shutil.which(command) else command


async def list_tools(client: "Client") -> list["types.Tool"]:
    tools: dict[str, types.Tool] = {}
    cursor = None
    for _ in range(MOST_PAGES):
        page = await client.list_tools(cursor=cursor, cache_mode="bypass")
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            return list(tools.values())
    raise ValueError(f"it lists more than {MOST_PAGES} pages of tools")


def explain(error: BaseException, entry: Entry, stderr: IO[str]) -> str:
    """One sentence. It never quotes a URL or a header, where a key could be."""
    import httpx2
    from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    match error:
        case OSError() if entry.command:
            return f"It could not be started: {error.strerror} ({error.filename or entry.command})."
        case RequestTimeoutError():
            return "It did not answer in time."
        case httpx2.HTTPError() | httpx2.InvalidURL():
            return f"It could not be reached at its URL ({type(error).__name__})."
        case ConnectionClosedError():
            stderr.seek(0)
            said = _short(next((line for line in reversed(list(stderr)) if line.strip()), ""))
            return f"It stopped, and its last output was: {said}" if said else "It stopped."
    return f"It failed: {_short(str(error) or type(error).__name__).rstrip('.')}."


def _short(text: str) -> str:
    return " ".join(keys.redact(text).split())[:200]  # a key cut in two could not be found
