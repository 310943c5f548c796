"""The steps protocol's two paces: several steps in a reply, or one for each request."""

import json

import pytest

from agent.faults import Repair
from tests.fake_model import says, steps
from tests.models.wire import chat, notes

CALL = "TOOL", "echo", {"text": "a"}
ALL = [("START", "s"), ("THINK", "t"), CALL, ("ANALYZE", "n"), ("OUTPUT", "done")]


def kinds(turn):
    return [[step.kind for step in iteration.reply.steps] for iteration in turn.iterations]


def test_a_reply_may_hold_the_steps_up_to_a_tool(model):
    model.script(steps(*ALL[:3]), steps(*ALL[3:]))
    turn = chat(protocol="steps").ask("Hi")
    assert (turn.answer, kinds(turn), notes(turn)) == (
        "done",
        [["START", "THINK"], ["ANALYZE"]],
        [],
    )
    assert "tools" not in model.requests[0]


def test_one_step_mode_takes_a_request_for_each(model):
    model.script(*map(steps, ALL))
    turn = chat(protocol="steps", one_step=True).ask("Hi")
    assert (turn.answer, kinds(turn)) == ("done", [["START"], ["THINK"], [], ["ANALYZE"], []])
    written = [json.loads(message["content"]) for message in model.requests[-1]["messages"][-8::2]]
    assert [step["step"] for step in written] == ["START", "THINK", "TOOL", "ANALYZE"]


def test_one_step_mode_drops_any_further_steps(model):
    model.script(steps(*ALL[1:3]), steps(ALL[-1]))
    turn = chat(ran := [], protocol="steps", one_step=True).ask("Hi")
    assert (turn.answer, ran, notes(turn)) == ("done", [], [Repair.EXTRA_STEPS])


def test_thinking_for_ever_meets_the_limit(model):
    model.script(*[steps(("THINK", "t"))] * 3)
    assert chat(protocol="steps", max_iterations=3).ask("Hi").status == "limit"


@pytest.mark.parametrize(
    "question, reminder",
    [
        ("Echo a", {}),
        ("请重复 a", {"output_language": "Chinese"}),
        ("Echo the word 北京", {}),
        ("東京の天気は", {}),
    ],
)
def test_an_observation_reminds_the_model_of_its_tools_and_the_language(model, question, reminder):
    model.script(steps(CALL), steps(ALL[-1]))
    turn = chat(protocol="steps").ask(question)
    observed = json.loads(model.requests[1]["messages"][-1]["content"])
    result = {"step": "OBSERVE", "content": turn.results[0][1].text}
    tools = [tool.name for tool in turn.iterations[0].settings.tools]
    assert tools and observed == result | {"tools": tools} | reminder


def test_a_reply_that_fills_the_length_limit_twice_is_not_asked_for_again(model):
    endless = says('{"step": "TOOL", "tool_name": "echo", "input": ["a", "a', finish="length")
    model.script(endless, endless)
    turn = chat(protocol="steps").ask("Hi")
    assert (turn.status, len(model.requests)) == ("failed", 2)
    assert "length limit" in turn.stopped.detail
