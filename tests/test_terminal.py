"""The command line, run as a user runs it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fake_model import KEY, calls, fails, says

ROOT = Path(__file__).parents[1]
TOOLS = '''
import os
from agent import needs_approval

def shout(text: str) -> str:
    """Shout a text."""
    print("a tool's own print")
    os.system("echo and a program of its own")
    return text.upper()

@needs_approval
def post(text: str) -> str:
    """Post a text."""
    return f"posted {text}"
'''


def python(*arguments, typed=""):
    Path(".env").touch()
    Path("tools.py").write_text(TOOLS)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, *arguments],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env=environment,
    )
    assert "Traceback" not in done.stderr
    assert KEY not in done.stdout + done.stderr
    return done


def glassloop(*arguments, typed=""):
    return python("-m", "agent", *arguments, typed=typed)


def test_ask_prints_the_answer_alone_and_the_trace_apart(model):
    model.script(calls(("shout", {"text": "hi"})), says("It said \x1b[2JHI."))
    done = glassloop("ask", "Go", "--tool-file", "tools.py")
    assert (done.returncode, done.stdout) == (0, "It said \ufffd[2JHI.\n")
    assert "shout -> HI" in done.stderr


def test_json_holds_the_requests_as_sent_and_nothing_else_is_printed(model):
    model.script(calls(("shout", {"text": "hi"})), says("HI"))
    done = glassloop("ask", "Go", "--json", "--tool-file", "tools.py", "--tools", "shout")
    result = json.loads(done.stdout)
    assert (result["status"], result["answer"], result["error"]) == ("answered", "HI", None)
    assert [iteration["request"] for iteration in result["iterations"]] == model.requests
    wanted = {"name": "shout", "arguments": {"text": "hi"}, "observation": "HI", "ok": True}
    assert wanted.items() <= result["iterations"][0]["calls"][0].items()
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == ["shout"]


@pytest.mark.parametrize(
    ("reply", "options", "status", "words"),
    [
        (calls(("post", {"text": "x"})), ["--tool-file=tools.py"], "needs_approval", "post"),
        (calls(("get_time", {})), ["--max-iterations=1"], "limit", "limit of 1"),
        (fails(401, f"Wrong key {KEY}"), [], "failed", "Wrong key"),
        (None, ["--tools=nope"], "failed", "no tool named 'nope'"),
        (None, ["--tool-file=gone.py"], "failed", "gone.py"),
        (None, ["--schema=gone.json"], "failed", "gone.json"),
        (None, ["--protocol=morse"], "failed", "morse"),
        (None, ["--max-iterations=0"], "failed", "at least 1"),
    ],
)
def test_without_an_answer_it_says_why_and_fails(model, reply, options, status, words):
    model.script(*filter(None, [reply]))
    done = glassloop("ask", "Go", "--json", *options)
    result = json.loads(done.stdout)
    assert (bool(done.returncode), result["status"], result["answer"]) == (True, status, None)
    assert words in result["error"]


def test_with_no_model_it_names_the_ways_to_get_one():
    done = glassloop("ask", "Go")
    assert done.returncode == 1
    assert "--provider builtin" in done.stderr


def test_the_repl_remembers_asks_for_approval_and_continues(model):
    model.script(says("Hello."), calls(("post", {"text": "a"})), says("Posted."))
    typed = 'Hi\nPost it\ne\n{"text": "b"}\n/continue\n/exit\n'
    done = glassloop("chat", "--tool-file=tools.py", "--max-iterations=1", typed=typed)
    assert re.search(r"Hello\..*Approve\?.*posted b.*limit of 1.*Posted\.", done.stdout, re.DOTALL)
    assert done.stdout.count("Posted.") == 1
    assert model.requests[-1]["messages"][1]["content"] == "Hi"


def test_a_data_folder_that_cannot_be_written_gets_a_clear_message(model):
    Path(os.environ["GLASSLOOP_HOME"]).write_text("a file where the folder should be")
    assert "set GLASSLOOP_HOME" in glassloop("ask", "Go").stderr


def test_help_loads_no_library():
    loaded = python("-X", "importtime", "-m", "agent", "--help").stderr
    assert not re.search("openai|pydantic|streamlit", loaded)


def test_the_python_lines_in_the_docs_run(model):
    model.script(calls(("count_letters", {"word": "glass", "letter": "s"})), says("Two."))
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/using.md").read_text("utf-8"), re.DOTALL)
    printed = python("-c", code[1]).stdout
    assert "count_letters" in printed
    assert printed.endswith("Two.\n")


def test_the_repl_follows_a_tool_file_and_goes_on_without_what_is_broken(model):
    code = 'def word() -> str:\n    """Say it."""\n    return "{}"\ndef main(): pass\n'
    Path("mine.py").write_text(code.format("old"))
    Path("mcp.json").write_text('{"mcpServers": {"gone": {"command": "no-such-program"}}}')

    def decide(request):
        Path("mine.py").write_text(code.format("new"))
        last = request["messages"][-1]
        return says(f"Got {last['content']}") if last["role"] == "tool" else calls(("word", {}))

    model.decide = decide
    options = "--tool-file=mine.py", "--mcp-config=mcp.json", "--tools=word,gone__tool"
    done = glassloop("chat", *options, typed="One\nTwo\n")
    assert re.findall(r"Got (\w+)", done.stdout) == ["old", "new"]
    assert "line 4" in done.stderr
    assert "gone is down" in done.stderr
