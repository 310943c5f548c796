"""Function calls that come in odd pieces, or with bad names and arguments."""

import json

import pytest

from agent.faults import Repair
from tests.fake_model import calls
from tests.models.wire import DONE, ECHO_A, ECHO_B, PING, A, B, named, notes, piece, play, stream

pytestmark = pytest.mark.usefixtures("no_waiting")


@named(
    "pieces, expected",
    {
        "no index, in pieces": (
            [piece(None, "a", "echo", '{"text"'), piece(arguments=':"a"}')],
            [ECHO_A],
        ),
        "no index, interleaved by id": (
            [
                piece(None, "a", "echo", '{"text":'),
                piece(None, "b", "echo", '{"text":'),
                piece(None, "a", None, '"a"}'),
                piece(None, "b", None, '"b"}'),
            ],
            [ECHO_A, ECHO_B],
        ),
        "no labels at all": (
            [piece(name="echo", arguments=A), piece(name="echo", arguments=B)],
            [ECHO_A, ECHO_B],
        ),
        "no labels, and the first has no arguments": (
            [piece(name="ping", arguments=""), piece(name="echo", arguments=A)],
            [ECHO_A, PING],
        ),
        "no labels, and the first is broken": (
            [piece(name="echo", arguments='{"text":"b'), piece(name="ping", arguments="{}")],
            [PING],
        ),
        "index always 0, in pieces": (
            [
                piece(0, "a", "echo"),
                piece(0, arguments=A),
                piece(0, "b", "echo"),
                piece(0, arguments=B),
            ],
            [ECHO_A, ECHO_B],
        ),
        "the same call twice, with two ids": (
            [piece(0, "a", "echo", A), piece(0, "b", "echo", A)],
            [ECHO_A, ECHO_A],
        ),
        "index starts at 1": ([piece(1, "a", "echo"), piece(1, arguments=A)], [ECHO_A]),
        "index counts the fragments": (
            [piece(0, "a", "echo"), piece(1, arguments='{"text"'), piece(2, arguments=':"a"}')],
            [ECHO_A],
        ),
        "one index and one id for two calls": (
            [piece(0, "a", "echo", A), piece(0, "a", "echo", B), piece(0, "a", "ping", "{}")],
            [ECHO_A, ECHO_B, PING],
        ),
        "two objects under one header": (
            [piece(0, "a", "echo", ""), piece(0, None, "", A), piece(0, None, "", B)],
            [ECHO_A, ECHO_B],
        ),
        "a second object that is another tool's": ([piece(0, "a", "echo", A + '{"a":1}')], []),
        "a second object that is cut": ([piece(0, "a", "echo", A + '{"text":"b')], []),
        "another tool's object after an empty one": ([piece(0, "a", "ping", "{}" + A)], []),
        "a new id and the name on every fragment": (
            [piece(0, "a", "echo", '{"text":'), piece(0, "b", "echo", '"a"}')],
            [ECHO_A],
        ),
        "the id comes late": ([piece(0, None, "echo"), piece(0, "a", None, A)], [ECHO_A]),
        "the name comes late": ([piece(0, "a", None, A), piece(0, None, "echo")], [ECHO_A]),
        "the name comes again at the end": (
            [piece(0, "a", "echo", A), piece(0, "a", "echo", "")],
            [ECHO_A],
        ),
        "name in parts": ([piece(0, "a", "ec"), piece(0, None, "ho", A)], [ECHO_A]),
        "name in snapshots": ([piece(0, "a", "ec"), piece(0, "a", "echo", A)], [ECHO_A]),
        "control tokens in the name": ([piece(0, "a", "echo<|channel|>commentary", A)], [ECHO_A]),
        "a namespace in the name": ([piece(0, "a", "functions.echo", A)], [ECHO_A]),
        "a value in the name": ([piece(0, "a", "ping(mars)", "")], []),
        "a name that is only similar": ([piece(0, "a", "echo it", A)], []),
        "no name": ([piece(0, "a", None, A)], []),
        "an id that no server would take back": ([piece(0, "é " * 50, "echo", A)], [ECHO_A]),
        "arguments null": ([piece(0, "a", "ping", "null")], [PING]),
        "arguments blank": ([piece(0, "a", "ping", " \n")], [PING]),
        "arguments blank but needed": ([piece(0, "a", "echo", "")], []),
        "arguments a list": ([piece(0, "a", "echo", '["a"]')], []),
        "arguments a string": ([piece(0, "a", "ping", '"mars"')], []),
        "arguments in a fence": ([piece(0, "a", "echo", f"```json\n{A}\n```")], [ECHO_A]),
        "arguments encoded twice and cut": ([piece(0, "a", "echo", json.dumps(A[:-2]))], []),
        "a key twice": ([piece(0, "a", "echo", '{"text":"a","text":"b"}')], []),
        "not a number": ([piece(0, "a", "divide", '{"a":NaN,"b":1}')], []),
        "nested too deeply": ([piece(0, "a", "echo", '{"text":' * 900 + "1" + "}" * 900)], []),
        "a placeholder first": ([piece(0, "a", "ping", {}), piece(0, "a", "ping", "{}")], [PING]),
        "a placeholder, then the arguments": (
            [piece(0, "a", "ping", "{}"), piece(0, "a", "ping", '{"host":"mars"}')],
            [["ping", {"host": "mars"}]],
        ),
        "resent whole": ([piece(0, "a", "echo", A)] * 2, [ECHO_A]),
        "resent whole after its pieces": (
            [piece(0, "a", "echo", A[:5]), piece(0, arguments=A[5:]), piece(0, "a", "echo", A)],
            [ECHO_A],
        ),
        "snapshots that are cut": ([piece(0, "a", "echo", A[:n]) for n in (3, 10)], []),
        "half an emoji in each piece": (
            [piece(0, "a", "echo", '{"text":"\\ud83d'), piece(0, arguments='\\ude00"}')],
            [["echo", {"text": "😀"}]],
        ),
    },
)
def test_fragments_are_matched_and_arguments_never_guessed(model, pieces, expected):
    turn, ran = play(model, [stream(*pieces), DONE])
    assert (turn.answer, ran) == ("done", expected)


def test_unreadable_arguments_go_back_as_an_error_and_leave_a_note(model):
    turn, _ = play(model, [stream(piece(0, "a", "echo", '{"text":"bob@exam')), DONE])
    asked, told = model.requests[1]["messages"][-2:]
    assert asked["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "bob@exam" in told["content"]
    assert notes(turn) == [Repair.UNREADABLE]


def test_a_good_reply_leaves_no_note(model):
    turn, _ = play(model, [calls(("echo", {"text": "a"}), ("ping", {})), DONE])
    assert notes(turn) == []


@pytest.mark.parametrize("finish", ["length", "MAX_TOKENS"])
@pytest.mark.parametrize("arguments", ["", "{}", '{"host":"ma'])
def test_the_call_that_met_the_length_limit_is_not_run(model, finish, arguments):
    cut = stream(piece(0, "a", "echo", A), piece(1, "b", "ping", arguments), finish=finish)
    assert play(model, [cut, DONE | {"needs": ["length limit"]}])[1] == [ECHO_A]
