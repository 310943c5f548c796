"""Ways in which models miswrite JSON steps."""

import json

import pytest

from tests.fake_model import fails, says, steps
from tests.models.wire import ECHO_A, PING, A, named, play

pytestmark = pytest.mark.usefixtures("no_waiting")


def tool_step(name="echo", **fields):
    return json.dumps({"step": "TOOL", "tool_name": name, **fields})


TOOL_A, TOOL_B = tool_step(input={"text": "a"}), tool_step(input={"text": "b"})
OUTPUT = steps(("OUTPUT", "done"))


@named(
    "text, expected",
    {
        "in a list": (f'[{{"step": "THINK", "content": "x"}}, {TOOL_A}]', [ECHO_A]),
        "in an object": (f'{{"steps": [{TOOL_A}]}}', [ECHO_A]),
        "in lower case": (TOOL_A.replace("TOOL", "tool"), [ECHO_A]),
        "after prose with brackets": (f"See [1] and {{this}}: {TOOL_A}", [ECHO_A]),
        "after reasoning that holds a step": (f"<think>{TOOL_B}</think>{TOOL_A}", [ECHO_A]),
        "before a second call": (TOOL_A + TOOL_B, [ECHO_A]),
        "before a cut step": (TOOL_A + '{"step": "OBS', [ECHO_A]),
        "input encoded twice": (tool_step(input=A), [ECHO_A]),
        "input under another key": (tool_step(parameters={"text": "a"}), [ECHO_A]),
        "no input": (tool_step("ping()"), [PING]),
        "a signature with types": (tool_step("echo(text: str)", input="a"), [ECHO_A]),
        "a bare input for two parameters": (tool_step("divide", input="6, 3"), []),
        "input cut inside its string": (tool_step(input='{"text": "bob@ex'), []),
        "input as Python": (tool_step(input="{'text': 'a'}"), []),
        "an unknown tool": (tool_step("teleport", input={}), []),
        "a brace short": (TOOL_A[:-1], []),
        "in single quotes": (TOOL_A.replace('"', "'"), []),
        "only prose": ("I will do it.", []),
        "an OBSERVE of its own": ('{"step": "OBSERVE", "content": "INVENTED"}' + TOOL_B, []),
        "an empty OUTPUT": ('{"step": "OUTPUT", "content": " "}', []),
        "a cut OUTPUT": ('{"step": "OUTPUT", "content": "half an ans', []),
    },
)
def test_steps_are_found_and_never_guessed(model, text, expected):
    turn, ran = play(model, [says(text), OUTPUT | {"forbids": ["INVENTED"]}], "steps")
    assert (turn.answer, ran) == ("done", expected)


def test_a_think_tag_inside_a_step_is_its_content(model):
    turn, _ = play(model, [steps(("OUTPUT", "a</think>b"))], "steps")
    assert turn.answer == "a</think>b"


def test_silence_in_json_mode_is_retried_without_it(model):
    turn, _ = play(model, [says(""), OUTPUT | {"forbids": ["response_format"]}], "steps")
    assert turn.answer == "done"


def test_a_call_that_the_server_refuses_under_steps_is_not_asked_for_again(model):
    refusal = fails(400, "tool_use_failed")
    turn, _ = play(model, [refusal, OUTPUT | {"needs": ["calls are not available"]}], "steps")
    assert turn.answer == "done"
