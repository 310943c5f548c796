import pytest

from agent.tool import ToolError
from agent.tools import sandbox
from agent.tools.sandbox import run_python


def test_it_gives_what_was_printed_and_the_last_value():
    assert run_python("import math\nprint('猫')\nmath.factorial(5)") == "猫\n120"
    assert "printed nothing" in run_python("x = 1")


def test_the_modules_in_its_description_exist():
    assert run_python("import math, statistics, decimal, random, re, json, datetime, itertools\n1")


def test_a_traceback_goes_back_with_the_output_so_far():
    with pytest.raises(ToolError) as failure:
        run_python("print('so far')\n1 / 0")
    assert str(failure.value).startswith("ZeroDivisionError")
    assert "line 2" in str(failure.value)
    assert str(failure.value).endswith("so far")


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("def f(:", "SyntaxError"),
        ("x", "NameError"),
        ("open('mine.txt').read()", "PermissionError"),
        ("import socket", "ModuleNotFoundError"),
        ("while True: pass", "TimeoutError"),
        ("import time; time.sleep(60)", "TimeoutError"),
        ("'a' * 10**10", "MemoryError"),
        ("print('a' * 200_000)", "limit"),
    ],
)
def test_limits_hold(code, problem, tmp_path, monkeypatch):
    (tmp_path / "mine.txt").write_text("private")
    monkeypatch.setitem(sandbox.LIMITS, "max_feed_duration_secs", 0.5)
    with pytest.raises(ToolError, match=problem):
        run_python(code)
