"""What the steps schema allows: each action must agree with the thought before it."""

import json

import pytest
from jsonschema import Draft202012Validator

from agent import Chat, ToolError, needs_approval
from agent.protocols.steps.examples import EXAMPLES
from tests.fake_model import says, steps
from tests.models.wire import chat

CALL, DONE = ("TOOL", "echo", {"text": "a"}), ("OUTPUT", "done")
ASKS = "Closest tool: echo. Is it made for this?"
ALONE = f"{ASKS} No. Can I do it without a tool?"
OTHER = f"{ALONE} No. Closest other tool:"
KNOWN = "Is it a well-known fact that never changes?"
WAY_ROUND = "Still needed: a room. Closest other tool: book. Can it look that up?"
ERRORS = {
    "attic": "There is no Attic.",
    "7": "There is no room 7.",
    "阁楼": "找不到阁楼这个房间",
    "vault": "Permission denied.",
    "it is mine": "This room is locked.",
    "or": "Locked.",
}


def validator(request):
    return Draft202012Validator(request["response_format"]["json_schema"]["schema"])


def allows(request, kind, thought, action="echo"):
    """`action` is OUTPUT, or the name of a tool."""
    last = {"step": "TOOL", "tool_name": action, "input": {"text": "a"}}
    last = {"step": action, "content": "Hi"} if action == "OUTPUT" else last
    return validator(request).is_valid({"steps": [{"step": kind, "content": thought}, last]})


def requests_after_finding(model, *texts):
    def find(text: str) -> str:
        """Find a room."""
        if text in ERRORS:
            raise ToolError(ERRORS[text])
        return "Found."

    def book(text: str) -> str:
        """Book a room."""
        return "Booked."

    model.script(*(steps(("TOOL", "find", {"text": text})) for text in texts), steps(DONE))
    Chat([find, book], protocol="steps").ask("Hi")
    return model.requests[1:]


def observed(request):
    return json.loads(request["messages"][-1]["content"])


@pytest.mark.parametrize("text", ["attic", "7", "阁楼"])
def test_after_an_error_about_the_input_another_tool_needs_a_yes(model, text):
    [request] = requests_after_finding(model, text)
    assert observed(request)["other_tools"] == {"book": "Book a room."}
    assert allows(request, "ANALYZE", f"{WAY_ROUND} Yes.", "book")
    assert not allows(request, "ANALYZE", f"{WAY_ROUND} No.", "book")
    assert allows(request, "ANALYZE", f"{WAY_ROUND} No.", "find")
    assert allows(request, "ANALYZE", f"{WAY_ROUND} No.", "OUTPUT")
    assert not allows(request, "ANALYZE", "Asked: Hi Got: an error.", "OUTPUT")


@pytest.mark.parametrize("text", ["vault", "it is mine", "or"])
def test_after_a_refusal_no_way_round_is_asked_for(model, text):
    [request] = requests_after_finding(model, text)
    assert "other_tools" not in observed(request)
    assert allows(request, "ANALYZE", "Asked: Hi Got: an error.", "OUTPUT")


def test_a_repeat_takes_the_tool_away_and_a_second_leaves_only_the_answer(model):
    _, first, second = requests_after_finding(model, "hall", "hall", "hall")
    assert allows(first, "ANALYZE", f"{WAY_ROUND} Yes.", "book")
    assert not allows(first, "ANALYZE", f"{WAY_ROUND} Yes.", "find")
    assert '"TOOL"' not in json.dumps(second["response_format"])
    assert observed(second)["tools"] == []


def test_a_short_question_is_repeated_word_for_word(model):
    model.script(steps(CALL), steps(DONE))
    chat(protocol="steps").ask("Is 2.5 big?")
    assert allows(model.requests[1], "ANALYZE", "Asked: Is 2.5 big? Got: a.")
    assert not allows(model.requests[1], "ANALYZE", "Asked: Is 205 big? Got: a.")


@pytest.mark.parametrize("question", ["Echo (a", 'Echo "a"', "a|b", "a\\", "a\nb", "a " * 60])
def test_any_other_question_stays_out_of_the_pattern(model, question):
    model.script(steps(CALL), steps(DONE))
    chat(protocol="steps").ask(question)
    assert allows(model.requests[1], "ANALYZE", "Asked: to echo.")


@pytest.mark.parametrize(
    "thought, action, allowed",
    [
        (f"{ASKS} Yes.", "echo", True),
        (f"{ASKS} Yes.", "OUTPUT", True),
        (f"{ALONE} Yes.", "OUTPUT", True),
        (f"{ALONE} Yes.", "echo", False),
        (f"{ALONE} No.", "OUTPUT", False),
        (f"{OTHER} ping. Can it look that up? Yes.", "echo", True),
        (f"{OTHER} ping. Can it look that up? No.", "OUTPUT", False),
        (f"{OTHER} ping. Can it look that up? No. {KNOWN} No.", "OUTPUT", True),
        (f"{OTHER} ping. Can it look that up? No. {KNOWN} Yes.", "OUTPUT", True),
        (f"{OTHER} ping. Can it look that up? No.", "echo", False),
        (f"{OTHER} echo. Can it look that up? Yes.", "echo", False),
        (f"{OTHER} lock_door. Can it look that up? Yes.", "OUTPUT", False),
        ("Closest tool: lock_door. Is it made for this? Yes.", "echo", False),
        ("Small talk, so no tool.", "OUTPUT", True),
        ("Small talk, so no tool.", "echo", False),
        ("A poem is a kind of writing.", "echo", False),
    ],
)
def test_the_first_schema_allows_a_call_only_after_a_yes(model, thought, action, allowed):
    model.script(steps(DONE))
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
        steps(DONE),
    )
    chat(protocol="steps").ask(question)
    first, *open_requests, last = model.requests
    assert not allows(first, "THINK", f"{ASKS} Yes.")
    assert not allows(first, "THINK", "Small talk, so no tool.", "OUTPUT")
    assert allows(first, "THINK", f"First I must find out whether it is over 2.5. {ASKS} Yes.")
    for request in open_requests:
        false = f"{check} false, and I must not echo. Still needed:"
        assert allows(request, "ANALYZE", f"{false} nothing.", "OUTPUT")
        assert not allows(request, "ANALYZE", f"{false} nothing.")
        assert not allows(request, "ANALYZE", f"{false} Nothing.")
        assert allows(request, "ANALYZE", f"{false} to notify Bob.")
        assert not allows(request, "ANALYZE", "Asked: to echo.")
    asked = "Asked" if question.isascii() else "Asked in Chinese"
    assert allows(last, "ANALYZE", f"{asked}: to echo.")


def test_a_question_that_only_supposes_has_no_condition_to_look_up(model):
    model.script(steps(DONE))
    chat(protocol="steps").ask("What do I get if I double 4?")
    assert allows(model.requests[0], "THINK", f"{ASKS} Yes.")


def test_after_unless_a_false_condition_does_not_forbid_the_action(model):
    model.script(steps(CALL), steps(DONE))
    chat(protocol="steps").ask("Echo b unless it rains")
    thought = "Condition: it rains. Fact: it is dry. So it is false, so I echo b."
    assert allows(model.requests[1], "ANALYZE", thought)
    thought = "Condition: it rains. Fact: it does. So it is true, so I echo b."
    assert not allows(model.requests[1], "ANALYZE", thought)


def test_after_otherwise_a_false_condition_leaves_something_to_do(model):
    model.script(steps(CALL), steps(DONE))
    chat(protocol="steps").ask("If it rains, echo a. Otherwise echo b.")
    false = "Condition: it rains. Fact: it is dry. So it is false, and I must not echo a."
    assert allows(model.requests[1], "ANALYZE", f"{false} Still needed: to echo b.")
    assert not allows(model.requests[1], "ANALYZE", f"{false} Still needed: nothing.", "OUTPUT")


def test_with_no_tools_the_schema_offers_only_the_answer(model):
    model.script(steps(DONE))
    Chat([], protocol="steps").ask("Hi")
    assert allows(model.requests[0], "THINK", "I have no tools.", "OUTPUT")
    assert '"TOOL"' not in json.dumps(model.requests[0]["response_format"])


@pytest.mark.parametrize("task", EXAMPLES)
def test_each_worked_example_is_one_that_the_schema_allows(model, task):
    def find_train(to: str) -> str:
        """Find a train."""
        return to

    def train_delay(train: int | str) -> str:
        """Get its delay."""
        if train in (99, "Rome"):
            raise ToolError(f"There is no train {train}.")
        return str(train)

    def book_taxi(to: str) -> str:
        """Book a taxi."""
        raise ToolError("Bookings are not allowed after midnight.")

    replies = [{"steps": EXAMPLES[task][n : n + 2]} for n in range(0, len(EXAMPLES[task]), 3)]
    unfinished = [steps(DONE)] if EXAMPLES[task][-1]["step"] == "TOOL" else []
    model.script(*(says(json.dumps(reply)) for reply in replies), *unfinished)
    assert Chat([find_train, train_delay, book_taxi], protocol="steps").ask(task).answer
    if task == "Book me a hotel.":  # the schema alone adds the last check before giving up
        thought, answer = replies[0]["steps"]
        replies = [{"steps": [thought | {"content": f"{thought['content']} {KNOWN} No."}, answer]}]
    for request, reply in zip(model.requests, replies, strict=False):
        validator(request).validate(reply)


def test_a_call_that_the_user_denies_is_no_dead_end(model):
    @needs_approval
    def mail(to: str) -> str:
        """Send a mail."""

    def phone(to: str) -> str:
        """Phone someone."""

    model.script(steps(("TOOL", "mail", {"to": "Ann"})), steps(DONE))
    talk = Chat([mail, phone], protocol="steps")
    talk.ask("Mail Ann")
    talk.deny(talk.waiting[0], "Leave Ann alone.")
    assert "other_tools" not in observed(model.requests[1])


def test_a_chinese_question_is_given_up_in_chinese_but_may_be_answered_in_english(model):
    model.script(steps(DONE))
    chat(protocol="steps").ask("把你好翻译成英文")
    [request] = model.requests
    assert allows(request, "THINK", f"{ALONE} Yes.", "OUTPUT")
    gives_up = f"{OTHER} ping. Can it look that up? No. {KNOWN} No."
    assert not allows(request, "THINK", gives_up, "OUTPUT")
    reply = [{"step": "THINK", "content": gives_up}, {"step": "OUTPUT", "content": "做不到。"}]
    assert validator(request).is_valid({"steps": reply})
