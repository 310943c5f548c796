import runpy
import sys
from pathlib import Path

import pytest

from tests.fake_model import calls, says

EXAMPLE = Path(__file__).parents[2] / "examples" / "minimal_agent.py"


def whole(reply):
    """The example does not stream."""
    message = {"role": "assistant", "content": None, **reply["stream"][0]}
    return {"status": 200, "body": {"choices": [{"message": message}]}}


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), *arguments])
    runpy.run_path(str(EXAMPLE), run_name="__main__")


def test_it_runs_tools_sends_failures_back_and_answers(model, monkeypatch, capsys):
    wanted = calls(("count_letter", {"word": "strawberry", "letter": "r"}), ("unknown", {}))
    model.script(whole(wanted), whole(says("Three.")))
    run(monkeypatch, "How many?")
    results = [message["content"] for message in model.requests[1]["messages"][2:]]
    assert results == ["3", "Error: KeyError('unknown')"]
    assert capsys.readouterr().out.endswith("Three.\n")


def test_it_stops_at_its_limit(model, monkeypatch):
    def call_again(body):
        reply = calls(("count_letter", {"word": "a", "letter": "a"}))
        reply["stream"][0]["tool_calls"][0]["id"] = f"c{len(body['messages'])}"
        return whole(reply)

    model.decide = call_again
    with pytest.raises(SystemExit, match="No answer after 10 iterations"):
        run(monkeypatch, "How many?")
    assert len(model.requests) == 10


def test_with_no_model_it_says_how_to_set_one(monkeypatch):
    with pytest.raises(SystemExit, match="OPENAI_MODEL"):
        run(monkeypatch, "How many?")
