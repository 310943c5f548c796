"""The steps protocol's two paces: several steps in a reply, or one for each request."""

import json

import pytest
from jsonschema import Draft202012Validator

from agent import Chat
from agent.faults import Repair
from agent.protocols.steps_examples import EXAMPLES
from tests.fake_model import says, steps
from tests.models.wire import chat, notes

CALL = "TOOL", "echo", {"text": "a"}
ASKS = "Closest tool: echo. Is it made for this?"
ALL = [("START", "s"), ("THINK", "t"), CALL, ("ANALYZE", "n"), ("OUTPUT", "done")]


def validator(request):
    return Draft202012Validator(request["response_format"]["json_schema"]["schema"])


def allows(request, kind, thought, action="TOOL"):
    fields = {"TOOL": {"tool_name": "echo", "input": {"text": "a"}}, "OUTPUT": {"content": "Hi"}}
    reply = {"steps": [{"step": kind, "content": thought}, {"step": action, **fields[action]}]}
    return validator(request).is_valid(reply)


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


def test_after_a_call_that_brought_nothing_new_the_schema_offers_only_the_answer(model):
    model.script(steps(CALL), steps(CALL), steps(ALL[-1]))
    chat(protocol="steps").ask("Hi")
    offered = ['"TOOL"' in json.dumps(request["response_format"]) for request in model.requests]
    assert offered == [True, True, False]


@pytest.mark.parametrize(
    "thought, action, allowed",
    [
        (f"{ASKS} Yes.", "TOOL", True),
        (f"{ASKS} Yes, but I lack the text.", "OUTPUT", True),
        (f"{ASKS} No, I know this myself.", "OUTPUT", True),
        (f"{ASKS} No, I know this myself.", "TOOL", False),
        (f"{ASKS} No. {ASKS} Yes.", "TOOL", True),
        (f"{ASKS} No. Next: lock_door. Is it made for this? Yes.", "TOOL", False),
        ("Closest tool: lock_door. Is it made for this? Yes.", "TOOL", False),
        ("Small talk, so no tool.", "OUTPUT", True),
        ("Small talk, so no tool.", "TOOL", False),
        ("A poem is a kind of writing.", "TOOL", False),
    ],
)
def test_the_first_schema_allows_a_call_only_after_a_yes(model, thought, action, allowed):
    model.script(steps(ALL[-1]))
    chat(protocol="steps").ask("Hi")
    assert allows(model.requests[0], "THINK", thought, action) == allowed


@pytest.mark.parametrize("question", ["Echo a if it is over 2.5", "如果超过 2.5，就重复 a"])
def test_a_condition_is_looked_up_first_and_checked_until_it_is_settled(model, question):
    check = "Condition: over 2.5. Fact: it is 2.6. So it is"
    calls = [("TOOL", "echo", {"text": text}) for text in "abc"]
    model.script(
        steps(calls[0]),
        steps(("ANALYZE", f"{check} unknown."), calls[1]),
        steps(("ANALYZE", f"{check} true."), calls[2]),
        steps(ALL[-1]),
    )
    chat(protocol="steps").ask(question)
    first, *open_requests, last = model.requests
    assert not allows(first, "THINK", f"{ASKS} Yes.")
    assert not allows(first, "THINK", "Small talk, so no tool.", "OUTPUT")
    assert allows(first, "THINK", f"First I must find out whether it is over 2.5. {ASKS} Yes.")
    for request in open_requests:
        assert allows(request, "ANALYZE", f"{check} false, and I must not echo.")
        assert not allows(request, "ANALYZE", "Asked: to echo.")
    asked = "Asked" if question.isascii() else "Asked in Chinese"
    assert allows(last, "ANALYZE", f"{asked}: to echo.")


def test_after_unless_a_false_condition_does_not_forbid_the_action(model):
    model.script(steps(CALL), steps(ALL[-1]))
    chat(protocol="steps").ask("Echo b unless it rains")
    thought = "Condition: it rains. Fact: it is dry. So it is false, so I echo b."
    assert allows(model.requests[1], "ANALYZE", thought)


def test_with_no_tools_the_schema_offers_only_the_answer(model):
    model.script(steps(ALL[-1]))
    Chat([], protocol="steps").ask("Hi")
    assert allows(model.requests[0], "THINK", "I have no tools.", "OUTPUT")
    assert '"TOOL"' not in json.dumps(model.requests[0]["response_format"])


@pytest.mark.parametrize("task", EXAMPLES)
def test_each_worked_example_is_one_that_the_schema_allows(model, task):
    def find_train(to: str) -> str:
        """Find a train."""
        return to

    def train_delay(train: int) -> str:
        """Get its delay."""
        return str(train)

    def book_taxi() -> str:
        """Book a taxi."""
        return "Booked."

    replies = [{"steps": EXAMPLES[task][n : n + 2]} for n in range(0, len(EXAMPLES[task]), 3)]
    model.script(*(says(json.dumps(reply)) for reply in replies))
    assert Chat([find_train, train_delay, book_taxi], protocol="steps").ask(task).answer
    for request, reply in zip(model.requests, replies, strict=True):
        validator(request).validate(reply)
