import json

import pytest

from agent.events import Decision
from agent.log import Log
from agent.storage import conversations
from agent.workbench import export, fork
from agent.workbench.compare import changed_descriptions, first_difference
from tests.fake_model import KEY, calls, fails, invalid, says, steps
from tests.workbench.runs import Office, look_up, random_run, send


@pytest.fixture
def office():
    return Office()


@pytest.fixture
def original(model, office):
    """Two calls side by side, one of them allowed for good; an answer; and a later turn."""
    model.script(calls(look_up(), send()), says("LATER answer"), says("LATER again"))
    chat = office.chat()
    chat.ask("How cold is it?")
    chat.conversation.decide(Decision(chat.waiting[0].id, True, always=True), chat.agent)
    chat.finish()
    chat.ask("LATER question")
    return chat.log


def first(log):
    return log.turns[0].iterations[0]


def test_an_edited_observation_reaches_the_model_and_nothing_later_does(model, office, original):
    before = list(original.events)
    events = fork.with_observation(original, first(original), first(original).calls[0], "25 °C")
    model.script(says("Warm."))
    turn = office.open(events).resume()
    assert [m["content"] for m in model.requests[-1]["messages"][-2:]] == ["25 °C", "Sent."]
    assert "LATER" not in json.dumps(model.requests[-1])
    assert [result.edited for _, result in turn.results] == [True, False]
    assert (office.looked_up, office.sent) == (["Oslo"], ["Cold today"])
    assert original.events == before == conversations.load(original.id).events
    assert [moment.text for moment in first_difference(original.turns[0], turn)] == [
        "Oslo: 5 °C",
        "25 °C",
    ]


def test_edited_arguments_run_that_call_alone(model, office, original):
    call = first(original).calls[0]
    model.script(says("Rome."))
    turn = office.open(
        fork.with_arguments(original, first(original), call, {"city": "Rome"})
    ).resume()
    assert (office.looked_up, office.sent) == (["Oslo", "Rome"], ["Cold today"])
    assert [call.edited for call, _ in turn.results] == [True, False]
    assert "Oslo" not in json.dumps(model.requests[-1])
    assert first_difference(original.turns[0], turn)[1].kind == "call"


@pytest.mark.parametrize("text", ["Cold today", "Changed"])
def test_a_side_effect_is_asked_about_again(office, original, text):
    call = first(original).calls[1]
    chat = office.open(fork.with_arguments(original, first(original), call, {"text": text}))
    assert chat.resume().status == "needs_approval"
    assert office.sent == ["Cold today"]


def test_a_standing_permission_stays_behind(model, office, original):
    model.script(calls(send("Another")))
    chat = office.open(fork.with_question(original, original.turns[1], "Send another"))
    assert chat.resume().status == "needs_approval"
    assert chat.log.turn.question.edited
    assert "LATER question" not in json.dumps(model.requests[-1])
    assert office.sent == ["Cold today"]


def test_another_protocol_and_prompt_go_on_from_the_same_results(model, office, original):
    model.script(steps(("OUTPUT", "LATER answer")))
    events = fork.before_request(original, original.turns[0].iterations[1])
    turn = office.open(events, protocol="steps", system_prompt="Be brief.").resume()
    sent = json.dumps(model.requests[-1], ensure_ascii=False)
    assert "Be brief." in sent and "Oslo: 5 °C" in sent and "LATER" not in sent
    assert office.looked_up == ["Oslo"]
    assert first_difference(original.turns[0], turn) is None
    assert changed_descriptions(original.turns[0], turn) == []


def test_a_fork_leaves_the_failed_attempts_of_its_iteration_behind(model, office):
    model.script(says(""), fails(400, "No."), says("Hello."))
    chat = office.chat()
    chat.ask("Hi")
    turn = office.open(fork.before_request(chat.log, chat.log.iteration)).resume()
    assert model.requests[-1] == model.requests[0]
    assert not turn.iterations[0].retries
    ended, answered = first_difference(chat.log.turn, turn)
    assert (ended, answered.kind) == (None, "answer")


def test_edits_hold_no_key_and_are_not_empty(original):
    iteration, turn = first(original), original.turns[0]
    call = iteration.calls[0]
    assert KEY not in str(fork.with_observation(original, iteration, call, KEY))
    assert KEY not in str(fork.with_arguments(original, iteration, call, {"city": [KEY]}))
    assert KEY not in str(fork.with_question(original, turn, KEY))
    with pytest.raises(ValueError, match="empty"):
        fork.with_observation(original, iteration, call, " ")
    with pytest.raises(ValueError, match="empty"):
        fork.with_question(original, turn, "\n")


@pytest.mark.parametrize("seed", range(6))
def test_any_fork_of_any_run_is_a_sound_log(model, office, seed):
    log, forks = random_run(model, seed), []
    for turn in log.turns:
        forks.append(fork.with_question(log, turn, "What if?"))
        for iteration in turn.iterations:
            forks.append(fork.before_request(log, iteration))
            for call in iteration.calls:
                forks.append(fork.with_observation(log, iteration, call, "Edited"))
                forks.append(fork.with_arguments(log, iteration, call, {"text": "Edited"}))
    model.decide = lambda body: says("Done.")
    for events in forks:
        assert Log(export.loads(export.dumps("", events).encode())[1]).turn.status == "open"
        assert office.open(events).resume().status in ("answered", "needs_approval")
    assert not office.sent
    assert not any(map(invalid, model.requests))
