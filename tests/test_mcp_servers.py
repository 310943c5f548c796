import json
import os
import random
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock, Timeout
from mcp import types

from agent import keys, mcp_servers
from agent.mcp_servers import servers
from agent.tool import ToolError
from agent.tools import built_in, mcp_tool

WAIT = 120
SERVER = """
import os, sys, time
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from starlette.responses import Response

server = MCPServer("test")

@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")

@server.tool()
def picture():
    return ["A cat:", Image(data=b"cat", format="png")]

@server.tool()
def nap() -> None:
    time.sleep(2)

@server.tool()
def die() -> None:
    os._exit(1)

async def guarded(scope, receive, send):
    key = (b"authorization", b"Bearer open-sesame")
    allowed = scope["type"] != "http" or key in scope["headers"]
    await (app if allowed else Response(status_code=401))(scope, receive, send)

if sys.argv[1:]:
    app = server.streamable_http_app()
    uvicorn.run(guarded, port=int(sys.argv[1]), log_level="critical")
else:
    server.run()
"""


def python(code, **more):
    return {"command": sys.executable, "args": ["-c", code], **more}


def config(encoding="utf-8", **entries):
    Path("mcp.json").write_text(json.dumps({"mcpServers": entries}), encoding=encoding)
    return "mcp.json"


def call(server, tool_name, /, **arguments):
    tool = next(tool for tool in server.tools if tool.name == f"{server.name}__{tool_name}")
    return tool.function(**tool.validate(arguments))


def eventually(condition):
    deadline = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def close_servers():
    yield
    mcp_servers.close_all()


def test_the_public_time_server(capfd):
    (server,) = servers(config("utf-8-sig", time={"command": "mcp-server-time"}), WAIT)
    assert (server.state, server.error) == ("ready", "")
    assert all(tool.group == "time" and tool.needs_approval({}) for tool in server.tools)
    assert json.loads(call(server, "get_current_time", timezone="Asia/Tokyo"))["datetime"].endswith(
        "+09:00"
    )
    with pytest.raises(ToolError, match=r"Bad arguments.*'timezone' is a required"):
        call(server, "get_current_time")
    with pytest.raises(ToolError, match="Atlantis"):
        call(server, "get_current_time", timezone="Atlantis")
    assert capfd.readouterr() == ("", "")


def test_a_stdio_server_from_start_to_death_and_back(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-children")
    monkeypatch.setenv("MINE", 'a "quoted" value')
    env = {"MY_TOKEN": "${MINE}", "PORT": 80, "MODE": "${UNSET_MODE:-plain}"}
    (server,) = servers(config(own=python(SERVER, env=env)), WAIT)
    values = [call(server, "variable", name=name) for name in (*env, "OPENAI_API_KEY")]
    assert values == ['a "quoted" value', "80", "plain", "unset"]
    assert keys.redact(values[0]) == "[key removed]"
    assert call(server, "picture") == "A cat:\n[image left out: only text is passed on]"

    with monkeypatch.context() as patch, pytest.raises(ToolError, match="in time"):
        patch.setattr(mcp_tool, "CALL_SECONDS", 0.1)
        call(server, "nap")
    assert server.state == "ready"

    with pytest.raises(ToolError, match="went down"):
        call(server, "die")
    assert server.state == "down"
    with pytest.raises(ToolError, match="'own' is down"):
        call(server, "picture")
    server.reconnect()
    servers("mcp.json", WAIT)
    assert call(server, "variable", name="PORT") == "80"


def test_an_http_server_with_a_key_that_dies_while_idle(monkeypatch, capfd):
    monkeypatch.setattr(mcp_servers, "CHECK_SECONDS", 0.1)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    process = subprocess.Popen([sys.executable, "-c", SERVER, str(port)], stderr=subprocess.DEVNULL)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listening)
        url = f"http://127.0.0.1:{port}/mcp"
        entry = {"type": "http", "url": url, "headers": {"Authorization": "Bearer open-sesame"}}
        good, keyless = servers(config(good=entry, keyless={"url": url}), WAIT)
        assert call(good, "variable", name="NOTHING") == "unset"
        assert keys.redact("open-sesame") == "[key removed]"
        assert (keyless.state, "HTTP 401" in keyless.error) == ("down", True)
    finally:
        process.kill()
        process.wait()
    eventually(lambda: good.state == "down")
    good.reconnect()
    good.wait(WAIT)
    assert good.error == "It could not be reached at its URL (ConnectError)."
    assert capfd.readouterr() == ("", "")


def test_servers_that_cannot_start_say_why_without_their_secrets():
    crash = "import os, sys; sys.exit('Bad token ' + os.environ['TOKEN'])"
    path = config(
        missing={"command": "no-such-program"},
        crash=python(crash, env={"TOKEN": "very-secret-value"}),
        unset=python("", env={"A": "${NOT_SET_ANYWHERE}"}),
        old={"type": "sse", "url": "http://127.0.0.1/sse"},
        off={"command": "no-such-program", "disabled": True},
    )
    missing, crashed, unset, old = found = servers(path, WAIT)
    assert {server.state for server in found} == {"down"}
    assert "no-such-program" in missing.error
    assert crashed.error.endswith("Bad token [key removed]")
    assert "NOT_SET_ANYWHERE is not set" in unset.error
    assert "SSE" in old.error


def test_a_silent_server_holds_nothing_up_and_only_changed_servers_restart():
    silent = python("import sys; sys.stdin.read()")
    first, second = servers(config(a=silent, b=silent), 0)
    assert (first.state, first.tools) == ("connecting", [])
    assert servers("mcp.json", 0) == [first, second]
    kept, restarted = servers(config(a=silent, b=silent | {"env": {"A": "1"}}), 0)
    assert kept is first
    assert (second.state, restarted.state) == ("down", "connecting")


def test_a_child_ends_with_us_even_if_it_ignores_its_input():
    stubborn = (
        "import filelock, time\nwith filelock.FileLock('alive'): open('up', 'w'); time.sleep(99)"
    )
    config(stubborn=python(stubborn))
    program = "from agent.mcp_servers import servers; servers('mcp.json', 0); input()"
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, env=env) as us:
        eventually(Path("up").exists)
        with pytest.raises(Timeout):
            FileLock("alive").acquire(0)
        us.communicate(b"\n", WAIT)
    with FileLock("alive").acquire(5):
        assert us.returncode == 0


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (None, "cannot be read"),
        ('{\n"mcpServers": {,}}', "line 2: not valid JSON"),
        ("[]", "must look like"),
        ('{"mcpServers": {"a": "run"}}', "'a' must be a JSON object"),
        ('{"mcpServers": {"a": {}}}', "'a' needs either a `command` or a `url`"),
        ('{"mcpServers": {"a": {"command": "x", "args": "hunter2"}}}', "'a' has a bad `args`"),
    ],
)
def test_a_bad_config_is_explained(text, problem):
    if text:
        Path("mcp.json").write_text(text)
    with pytest.raises(ValueError, match=rf"mcp\.json.*{problem}") as failure:
        servers("mcp.json", 0)
    assert "hunter2" not in str(failure.value)


def test_names_suit_providers_and_never_clash():
    dice, parts = random.Random(4), ["a", "_", "__", "-", ".", " ", "1", "天", "x" * 40]

    def word():
        return "".join(dice.choices(parts, k=dice.randrange(4)))

    pairs = {(word(), word()) for _ in range(5000)} | {("get", "time")}
    names = {mcp_tool.tool_name(*pair) for pair in pairs}
    assert len(names) == len(pairs)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{,63}", name) for name in names)
    assert names.isdisjoint(tool.name for tool in built_in())


def test_local_references_are_followed_and_remote_ones_are_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        remote = {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/schema.json"}
        properties = {"near": {"$ref": "#/$defs/count"}, "far": remote}
        schema = {"type": "object", "properties": properties, "$defs": {"count": {"minimum": 1}}}
        tool = mcp_tool.adapt("s", types.Tool(name="t", input_schema=schema), call=None)
        with pytest.raises(ToolError, match="near: 0 is less than"):
            tool.validate({"near": 0})
        with pytest.raises(ToolError, match="another document"):
            tool.validate({"far": 1})
        with pytest.raises(BlockingIOError):
            listener.accept()
