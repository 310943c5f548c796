import threading

import pytest

from agent.events import Raw
from agent.faults import Problem
from agent.lessons import bench, mistakes, tools
from agent.runner import Agent
from agent.settings import make_settings
from agent.storage import conversations
from agent.tool import make_tool
from tests import fake_model
from tests.fake_model import KEY, calls, fails, says, steps

COUNT = ("count_letter", {"word": "strawberry", "letter": "r"})


def agent(**settings):
    offered = (make_tool(tools.count_letter), make_tool(tools.check_job))
    return Agent(make_settings(**settings), offered)


def run(script, **settings):
    conversation = bench.conversation(script)
    conversation.ask("How many?", agent(**settings))
    conversation.join()
    return conversation.log


def roles(request):
    return [message["role"] for message in request["messages"]]


def test_the_fix_satisfies_a_strict_server_and_logs_what_was_sent(model):
    model.script(calls(COUNT, COUNT), says("Three."))
    log = run(mistakes.fixed)
    assert log.turn.answer == "Three."
    assert [result.text for _, result in log.turn.results] == ["3", "3"]
    assert log.bodies(log.turn.iterations) == model.requests
    assert conversations.recent(10) == []


def test_a_strict_server_refuses_a_result_without_its_call(model):
    model.script(calls(COUNT))
    log = run(mistakes.no_call)
    assert roles(model.requests[1]) == ["system", "user", "tool"]
    assert log.turn.stopped.cause == Problem.REFUSED.cause
    assert log.turn.stopped.detail == model.complaints.pop()


def test_a_strict_server_refuses_a_number_as_a_result(model):
    model.script(calls(COUNT))
    log = run(mistakes.no_str)
    assert model.requests[1]["messages"][-1]["content"] == 3
    assert log.turn.stopped.detail == model.complaints.pop()


@pytest.mark.parametrize("script", [mistakes.no_call, mistakes.no_str])
def test_a_lenient_server_lets_the_mistake_pass(model, monkeypatch, script):
    monkeypatch.setattr(fake_model, "invalid", lambda body: None)
    model.script(calls(COUNT), says("Three."))
    assert run(script).turn.answer == "Three."


def test_a_refusal_with_a_500_is_not_retried_and_shows_no_key(model, monkeypatch):
    monkeypatch.setattr(fake_model, "invalid", lambda body: None)
    model.script(calls(COUNT), fails(500, f"bad content, for {KEY}"))
    stopped = run(mistakes.no_str).turn.stopped
    assert stopped.cause == Problem.REFUSED.cause
    assert "bad content" in stopped.detail and KEY not in stopped.detail


def test_a_bad_key_is_not_blamed_on_the_mistake(model):
    model.script(fails(401, "no"))
    assert run(mistakes.no_call).turn.stopped.cause == Problem.BAD_KEY.cause


def test_arguments_used_as_a_dict_raise_a_real_error(model):
    model.script(calls(COUNT))
    stopped = run(mistakes.no_loads).turn.stopped
    assert stopped.cause == bench.CRASHED
    assert stopped.detail.startswith("TypeError: string indices")


@pytest.mark.parametrize(
    ("script", "requests"), [(mistakes.no_limit, bench.HARD_CAP), (mistakes.limited, 3)]
)
def test_a_model_that_never_stops_is_cut_off(model, script, requests):
    model.decide = lambda body: calls(("check_job", {}))
    turn = run(script).turn
    assert (turn.status, len(model.requests), len(turn.results)) == ("limit", requests, requests)


def test_a_model_that_answers_at_once_is_not_asked_again(model):
    model.script(says("Three."))
    assert run(mistakes.no_call).turn.answer == "Three."


def test_a_model_without_function_calling_is_asked_for_steps(model):
    refusal = fails(400, "This model does not support tools")
    model.script(refusal, steps(("TOOL", *COUNT)), steps(("OUTPUT", "Three.")))
    assert run(mistakes.fixed).turn.answer == "Three."
    assert "tools" not in model.requests[2]
    assert roles(model.requests[2])[-3:] == ["user", "assistant", "tool"]


def test_you_can_be_the_model():
    you, conversation = agent(provider="you"), bench.conversation(mistakes.fixed)
    conversation.ask("How many?", you)
    call = {"id": "a", "name": "count_letter", "arguments": '{"word": "aba", "letter": "a"}'}
    for move in (Raw(calls=(call,)), Raw("Two.")):
        conversation.join()
        assert conversation.log.turn.status == "your_move"
        conversation.resume(you, move)
    conversation.join()
    assert conversation.log.turn.answer == "Two."
    assert conversation.log.last_body["messages"][-1]["content"] == "2"


def test_stop_ends_a_script(model):
    arrived = threading.Event()
    model.decide = lambda body: arrived.set() or {"stream": [threading.Event()], "finish": ""}
    conversation = bench.conversation(mistakes.no_limit)
    conversation.ask("Wait.", agent())
    assert arrived.wait(20)
    conversation.stop()
    assert conversation.log.turn.status == "stopped"


def test_the_vague_and_the_clear_tool_do_the_same():
    assert tools.vague("04/03/1987") == tools.clear("04/03/1987") == "Wednesday"
