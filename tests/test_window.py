import json

import pytest

from agent import Chat, window
from agent.events import Trimmed
from agent.storage import conversations, database
from tests.fake_model import calls, fails, says, steps


def calculator(request):
    last = request["messages"][-1]
    return (
        says("It is 2.") if last["role"] == "tool" else calls(("calculate", {"expression": "1+1"}))
    )


def test_a_thousand_turns_fit_a_small_context_and_nothing_is_lost(model):
    model.decide = calculator
    chat = Chat(context_tokens=8192)
    for number in range(1000):
        assert chat.ask(f"Question {number}: what is one and one?").answer == "It is 2."

    assert max(len(json.dumps(request["messages"])) for request in model.requests) < 8192 * 8
    assert all(request["messages"][1]["role"] == "user" for request in model.requests)
    trims = sum(isinstance(event, Trimmed) for event in chat.log.events)
    assert 0 < trims < 20  # in blocks, so the start of the request seldom changes
    assert len(conversations.load(chat.log.id).turns) == 1000
    with database.transaction() as db:
        assert db.execute("SELECT sum(length(data)) FROM events").fetchone()[0] < 4000 * 1000


def test_the_servers_own_count_decides_when_it_is_higher(model):
    model.script(
        *[says("ok", usage={"prompt_tokens": n, "completion_tokens": 1}) for n in (5, 900, 5)]
    )
    chat = Chat([], context_tokens=1000)
    chat.ask("one")
    chat.ask("two")
    assert window.tokens_used(chat.log) == 901
    assert chat.ask("three").iterations[0].hidden_turns == 2
    assert [m["content"] for m in model.requests[-1]["messages"][1:]] == ["three"]


def test_the_estimate_includes_the_steps_prompt(model):
    model.script(steps(("OUTPUT", "Hello")))
    chat = Chat(protocol="steps")
    chat.ask("Hi")
    assert window.tokens_used(chat.log) > len(model.requests[0]["messages"][0]["content"]) / 4


def test_an_overflow_leaves_out_old_turns_and_asks_again(model):
    model.script(says("a"), says("b"), fails(400, "maximum context length is 10"), says("c"))
    chat = Chat([])
    assert [chat.ask(question).answer for question in ("one", "two", "three")] == ["a", "b", "c"]
    assert "one" not in json.dumps(model.requests[-1]["messages"][1:])


def test_a_larger_context_brings_old_turns_back(model):
    model.decide = lambda request: says("x" * 1000)
    small, large = Chat([], context_tokens=512), Chat([], context_tokens=100_000)
    for question in ("one", "two", "three"):
        small.ask(question)
    assert small.log.first_turn > 0
    small.agent = large.agent
    small.ask("four")
    assert model.requests[-1]["messages"][1]["content"] == "one"


def test_a_question_that_cannot_fit_is_refused_and_costs_no_earlier_turn(model):
    model.script(says("a"), says("b"))
    chat = Chat([], context_tokens=1000)
    chat.ask("one")
    with pytest.raises(ValueError, match="longer than the model's context"):
        chat.ask("big " * 2000)
    assert chat.ask("two").iterations[0].hidden_turns == 0
