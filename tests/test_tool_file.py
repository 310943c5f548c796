import inspect
import os
import re
from pathlib import Path

import pytest

from agent import Chat
from agent.tool_file import load
from tests.fake_model import calls, says

GREET = 'def greet(name: str) -> str:\n    """Say hello."""\n    return f"Hello, {name}"\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "json.py"  # a name that must not hide the real module


def tools_of(file, source):
    file.write_text(source, encoding="utf-8")
    tools, problems = load(file)
    assert problems == []
    return {tool.name: tool for tool in tools}


def test_the_ten_lines_in_the_docs_work(file):
    page = (Path(__file__).parents[1] / "docs/own-tool.md").read_text(encoding="utf-8")
    first, second = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(first.splitlines()) == 10
    tool = tools_of(file, first)["count_letter"]
    assert tool.function(**tool.validate({"word": "Strawberry", "letter": "r"})) == 3
    assert tool.parameters["properties"]["letter"]["description"] == "The letter to look for."
    tool = tools_of(file, second)["add_note"]
    assert tool.needs_approval({"text": "milk"})
    assert tool.function(text="milk") == "Saved."
    assert Path("notes.txt").read_text() == "milk\n"


def test_only_public_functions_defined_in_the_file_are_tools(file, capsys):
    file.with_name("neighbour.py").write_text(GREET.replace("greet", "borrowed"))
    imports = "from json import dumps\nfrom neighbour import borrowed\nimport functools\n"
    rest = "alias = greet\ndef _private(): pass\nclass Thing: pass\nprint('loading')\n"
    main = "if __name__ == '__main__': raise SystemExit\n"
    tools = tools_of(file, f"{imports}@functools.cache\n{GREET}{rest}{main}")
    assert [(tool.name, tool.group) for tool in tools.values()] == [("greet", "json.py")]
    assert capsys.readouterr().out == ""


def test_dataclasses_postponed_annotations_and_async_work(file, model):
    source = '''from __future__ import annotations
from dataclasses import dataclass
@dataclass
class Point:
    x: int
async def double(point: Point) -> int:
    """Double x."""
    return point.x * 2
'''
    tool = tools_of(file, source)["double"]
    model.script(calls(("double", {"point": {"x": "4"}})), says("Eight."))
    [(_, result)] = Chat([tool]).ask("Go").results
    assert result.text == "8"
    assert inspect.getsource(tool.function).startswith("async def double")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", "你好"),
        ("utf-8-sig", "Grüße 你好"),
        ("utf-16", "Grüße 你好"),
        ("gbk", "你好，向这个人问好，并且告诉他今天的天气怎么样"),
        ("cp1252", "Dis bonjour à la personne, très poliment, s’il te plaît"),
    ],
)
def test_files_as_windows_editors_save_them(file, encoding, words):
    source = GREET.replace("Say hello", words)
    file.write_bytes(source.replace("\n", "\r\n").encode(encoding))
    (tool,), _ = load(f' "{file}" ')
    assert tool.description == f"{words}."
    assert inspect.getsource(tool.function) == source


def test_a_file_runs_again_only_when_it_changes(file):
    first = tools_of(file, GREET)["greet"]
    assert load(file)[0][0] is first
    before = file.stat()
    file.write_text(GREET.replace("Hello", "Howdy"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # same size, same time
    (second,), _ = load(file)
    assert second.function("Ann") == "Howdy, Ann"
    assert "Howdy" in inspect.getsource(second.function)


@pytest.mark.parametrize(
    ("source", "problem", "others_load"),
    [
        ("def broken(:", "SyntaxError", False),
        ("import no_such_package", "No module named 'no_such_package'", False),
        ("import json; json.loads('{')", "JSONDecodeError", False),
        ("import sys; sys.exit(2)", "sys.exit(2)", False),
        ("def bad(x: int): return x", "needs a docstring", True),
        ("def bad(x): 'Doc.'", "needs a type hint for `x`", True),
        ("def bad(x: memoryview): 'Doc.'", "type that JSON cannot carry", True),
        ("def bad(x: 'int.nothing'): 'Doc.'", "nothing", True),
        ("def bad(): 'Doc.'; yield", "not yield", True),
        ("def 天气(): 'Doc.'", "needs a name", True),
    ],
)
def test_a_problem_has_its_file_and_line(file, source, problem, others_load):
    file.write_text(f"{GREET}{source}\n", encoding="utf-8")
    tools, (reported,) = load(file)
    assert reported.startswith(f"{file}, line 4: ")
    assert problem in reported
    assert len(tools) == others_load


@pytest.mark.parametrize(
    ("data", "problem"),
    [(None, "cannot be read"), (b"", "no public function"), (b"#" * 1_000_001, "is over")],
    ids=["missing", "empty", "huge"],
)
def test_a_file_with_no_tools_says_why(file, data, problem):
    if data is not None:
        file.write_bytes(data)
    tools, (reported,) = load(file)
    assert tools == []
    assert reported.startswith(str(file))
    assert problem in reported
