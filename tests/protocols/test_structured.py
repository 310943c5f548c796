"""Structured answers: one that validates or a clear failure, and which safeguard did it."""

import json

import pytest

from agent import Chat
from agent.answer_format import parse_examples, parse_schema
from agent.faults import Problem, Repair
from tests.fake_model import calls, fails, says, steps
from tests.models.wire import chat, notes

CITY = {
    "type": "object",
    "properties": {"city": {"$ref": "#/$defs/name"}},
    "required": ["city"],
    "$defs": {"name": {"type": "string"}},
}
PARIS = '{"city": "Paris"}'
both_protocols = pytest.mark.parametrize("protocol", ["native", "steps"])


def answers(protocol, value):
    return says(json.dumps(value)) if protocol == "native" else steps(("OUTPUT", value))


def ask(schema=CITY, **choices):
    return Chat([], save=False, answer_schema=schema, **choices).ask("Where?")


@both_protocols
@pytest.mark.parametrize(
    "schema, value",
    [
        (CITY, {"city": "北京"}),
        ({"type": "array", "items": {"type": "integer"}}, [1, 2]),
        ({"type": "array"}, []),
        ({"type": "integer"}, 0),
        ({"type": "boolean"}, False),
        ({"type": "string"}, "42"),
        ({"type": "string"}, "See [1]."),
        ({"enum": ["yes", "no"]}, "yes"),
    ],
)
def test_any_kind_of_schema_is_asked_for_sent_and_checked(model, protocol, schema, value):
    model.script(answers(protocol, value))
    assert json.loads(ask(schema, protocol=protocol).answer) == value
    assert json.dumps(schema) in model.requests[0]["messages"][0]["content"]
    assert model.requests[0]["response_format"]["type"] == "json_schema"


def test_under_steps_the_definitions_stay_within_reach(model):
    model.script(answers("steps", {"city": "Paris"}))
    ask(protocol="steps")
    assert model.requests[0]["response_format"]["json_schema"]["schema"]["$defs"] == CITY["$defs"]


@pytest.mark.parametrize(
    "replies, safeguard",
    [
        ([fails(400, "response_format is not supported"), says(PARIS)], Repair.BY_PROMPT),
        ([says(PARIS)], Repair.BY_FORMAT),
        ([says(f"<think>{{}}</think>{PARIS}")], Repair.BY_FORMAT),
        ([says(f"```json\n{PARIS}\n```")], Repair.BY_PARSER),
        ([says(f"As [1] says, it is {PARIS}. Anything else?")], Repair.BY_PARSER),
        ([says(f'The form is {{"city": ...}}, so:\n```\n{PARIS}\n```')], Repair.BY_PARSER),
        ([says("Paris"), says(PARIS)], Repair.BY_RETRY),
        ([says('{"city": "Lyo'), says(PARIS)], Repair.BY_RETRY),
        ([says(f'{{"city": "Lyon"}} or {PARIS}'), says(PARIS)], Repair.BY_RETRY),
        ([says('{"a": {"city": "Lyon"}, "b'), says(PARIS)], Repair.BY_RETRY),
    ],
)
def test_the_trace_says_which_safeguard_saved_the_answer(model, replies, safeguard):
    model.script(*replies)
    turn = ask()
    assert (turn.answer, notes(turn)[-1]) == (PARIS, safeguard)


def test_a_lone_value_in_a_fence_is_found(model):
    model.script(says("```json\n42\n```"))
    assert ask({"type": "integer"}).answer == "42"


def test_a_value_that_met_the_length_limit_is_not_trusted(model):
    model.script(says("12", finish="length"), says("1234"))
    assert ask({"type": "integer"}).answer == "1234"


@both_protocols
def test_the_error_goes_back_until_it_fails_clearly(model, protocol):
    model.script(*[answers(protocol, {"city": 7})] * 4)
    turn = ask(protocol=protocol)
    assert (turn.answer, turn.stopped.cause) == (None, Problem.BAD_ANSWER.cause)
    assert turn.stopped.detail == "$.city: 7 is not of type 'string'"
    assert turn.stopped.detail in model.requests[1]["messages"][-1]["content"]


@both_protocols
def test_it_works_together_with_tools(model, protocol):
    call = calls(("ping", {})) if protocol == "native" else steps(("TOOL", "ping", {}))
    model.script(call, answers(protocol, {}), answers(protocol, {"city": "Paris"}))
    assert chat(ran := [], protocol=protocol, answer_schema=CITY).ask("Where?").answer == PARIS
    assert len(ran) == 1
    assert "response_format" in model.requests[-1]


@pytest.mark.parametrize("provider, together", [("openai", True), ("llamacpp", False)])
def test_response_format_joins_tools_only_where_it_leaves_them_usable(model, provider, together):
    model.script(says(PARIS))
    chat(provider=provider, base_url=model.url, answer_schema=CITY).ask("Where?")
    assert "tools" in model.requests[0]
    assert ("response_format" in model.requests[0]) == together


def test_an_answer_shaped_like_a_call_is_an_answer_if_the_schema_wants_it(model):
    model.script(says(text := '{"name": "sin", "parameters": ["x"]}'))
    assert chat(answer_schema={"type": "object"}).ask("Describe sin.").answer == text


def test_under_steps_a_past_answer_is_shown_as_it_should_be_written(model):
    model.script(*[answers("steps", {"city": "Paris"})] * 2)
    talk = chat(protocol="steps", answer_schema=CITY)
    talk.ask("Where?")
    talk.ask("Again?")
    [step] = json.loads(model.requests[1]["messages"][-2]["content"])["steps"]
    assert step["content"] == {"city": "Paris"}


def test_examples_are_in_the_prompt(model):
    model.script(says(PARIS))
    ask(examples=parse_examples('[{"question": "Italy?", "answer": {"city": "Rome"}}]', CITY))
    assert 'Italy?\nAnswer: {"city": "Rome"}' in model.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ('{"type": "object",}', "not valid JSON.*line 1"),
        ("[]", "must be a JSON object"),
        ('{"$schema": []}', "must be a JSON object"),
        ('{"type": "text"}', r"not valid at \$.type"),
        ('{"pattern": "("}', r"not valid at \$.pattern"),
        ('{"city": "Paris"}', "no rule"),
        ('{"$ref": "city.json"}', "refers to city.json"),
        ('{"items": {"$ref": "#/$defs/gone"}}', "refers to #/.defs/gone"),
    ],
)
def test_a_bad_schema_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_schema(text)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[", "not valid JSON"),
        ('{"question": "a", "answer": {}}', "Write the examples as"),
        ('[{"question": "a", "answer": {}}]', "Example 1 .*'city' is a required"),
    ],
)
def test_bad_examples_are_refused_with_their_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_examples(text, CITY)


def test_a_format_is_enforced(model):
    model.script(says('{"at": "next Tuesday"}'), says('{"at": "2027-01-05T09:00:00Z"}'))
    schema = {"type": "object", "properties": {"at": {"type": "string", "format": "date-time"}}}
    assert "2027" in chat(answer_schema=schema).ask("When?").answer
