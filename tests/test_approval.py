import threading

import pytest

from agent import Chat, needs_approval, options
from agent.events import Copied, Decision
from agent.log import Log
from agent.runner import Conversation
from agent.storage import conversations
from agent.toolbox import Toolbox
from tests.fake_model import calls, says


@pytest.fixture
def sent():
    return []


@pytest.fixture
def chat(model, sent):
    @needs_approval
    def send(to: str) -> str:
        """Send a letter."""
        sent.append(to)
        return "sent"

    model.script(calls(("send", {"to": "ann"})))
    chat = Chat([send])
    assert chat.ask("Write to Ann").status == "needs_approval"
    return chat


def test_nothing_runs_until_it_is_approved(chat, model, sent):
    assert chat.resume().status == "needs_approval"
    assert sent == []
    model.script(says("done"))
    assert chat.approve(chat.waiting[0]).answer == "done"
    assert sent == ["ann"]


def test_a_denial_and_its_reason_go_to_the_model(chat, model, sent):
    model.script(says("ok"))
    chat.deny(chat.waiting[0], "Wrong Ann.")
    assert sent == []
    assert "Wrong Ann." in model.requests[-1]["messages"][-1]["content"]


def test_edited_arguments_run_and_the_model_is_told(chat, model, sent):
    model.script(says("ok"))
    chat.approve(chat.waiting[0], {"to": "bob"})
    assert sent == ["bob"]
    assert '"to": "bob"' in model.requests[-1]["messages"][-1]["content"]


def test_many_approvals_at_once_send_once(chat, model, sent):
    model.script(says("done"))
    clicks = [threading.Thread(target=chat.approve, args=(chat.waiting[0],)) for _ in range(8)]
    for click in clicks:
        click.start()
    for click in clicks:
        click.join()
    assert sent == ["ann"]


def test_after_a_restart_it_still_waits_and_two_programs_send_once(chat, model, sent):
    other_program = Conversation(conversations.load(chat.log.id))
    decision = Decision(chat.waiting[0].id, True)
    model.script(says("done"))
    other_program.decide(decision, chat.agent)
    other_program.join()
    with pytest.raises(Exception, match="Another program"):
        chat.conversation.decide(decision, chat.agent)
    assert sent == ["ann"]


def test_a_standing_permission_covers_new_calls_but_not_a_repeat(chat, model, sent):
    model.script(calls(("send", {"to": "bob"})), calls(("send", {"to": "bob"})))
    chat.conversation.decide(Decision(chat.waiting[0].id, True, always=True), chat.agent)
    assert chat.finish().status == "needs_approval"
    assert sent == ["ann", "bob"]


def test_a_new_question_cancels_the_waiting_call(chat, model, sent):
    call = chat.waiting[0]
    model.script(says("Fine."))
    assert chat.ask("Never mind").answer == "Fine."
    chat.approve(call)
    assert sent == []


def test_a_copy_inherits_no_permission(chat):
    call = chat.waiting[0]
    copy = Log([*chat.log.events, Decision(call.id, True, always=True), Copied("import")])
    assert Toolbox(chat.agent.tools).waiting_for_approval(copy) == [call]


def test_an_approval_is_not_turned_into_a_run_of_other_arguments(chat, model, sent):
    model.script(says("ok"))
    turn = chat.approve(chat.waiting[0], {"to": ["a", "b"]})
    assert sent == []
    assert "Bad arguments" in turn.results[0][1].text


def test_a_check_that_raises_means_ask(model):
    @options(needs_approval=lambda arguments: arguments["amount"] > 100)
    def pay(amount: int = 5) -> str:
        """Pay."""
        return "Paid."

    model.script(calls(("pay", {})))
    assert Chat([pay]).ask("Pay").status == "needs_approval"
