"""Odd and broken replies from real servers and models, each reduced from public bug reports."""

import json
from pathlib import Path

import pytest

from agent.faults import Problem, Repair
from tests.fake_model import KEY, calls, says, sse
from tests.models.wire import DONE, ECHO_A, A, B, named, notes, piece, play, stream

pytestmark = pytest.mark.usefixtures("no_waiting")

CASES = json.loads((Path(__file__).parent.parent / "data/wire_cases.json").read_bytes())
END = "data: [DONE]\n\n"


def whole(message, finish="stop"):
    return {"status": 200, "body": {"choices": [{"message": message, "finish_reason": finish}]}}


def counted(text, tokens):
    return {"choices": [{"delta": {"content": text}}], "usage": {"completion_tokens": tokens}}


@named("case", {case["name"]: case for case in CASES})
def test_recorded_case(model, case):
    turn, ran = play(model, case["replies"], case["protocol"], case.get("unsupported", ()))
    assert ran == sorted(case["ran"], key=str)
    assert turn.answer == case.get("answer")
    assert "error" not in case or case["error"] in turn.stopped.detail


@named(
    "reply",
    {
        "no blank lines": stream(*(sse({"content": t})[:-1] for t in ("do", "ne")), END[:-1]),
        "CRLF": stream(sse({"content": "done"}).replace("\n", "\r\n"), finish="stop"),
        "a BOM and no space": stream("\ufeff" + sse({"content": "done"}).replace(": {", ":{")),
        "data over several lines": stream(
            'data: {"choices":\ndata: [{"delta": {"content": "done"}}]}\n\n'
        ),
        "odd events": stream(
            "event: ping\n\n", "data: null\n\n", "id: 1\ndata: ping\n\n", {"content": "done"}
        ),
        "null everywhere": stream(
            {"choices": None, "error": None},
            {"choices": [None]},
            {"choices": [{"delta": None}]},
            {"content": "done", "tool_calls": None, "reasoning": None},
        ),
        "the last event is not closed": stream(
            {"content": "done"}, sse({"choices": [{"finish_reason": "stop"}]})[:-2], finish=None
        ),
        "a null finish after the real one": stream(
            {"choices": [{"delta": {"content": "done"}, "finish_reason": "stop"}]},
            {"choices": [{"finish_reason": None}]},
            finish=None,
        ),
        "no finish reason": stream(counted("do", 1), counted("ne", 2), END, finish=None),
        "junk after the end": stream({"content": "done"}, END, {"content": "junk"}),
        "content in parts": stream({"content": [{"type": "text", "text": "done"}]}),
        "the whole message again at the end": stream(
            {"content": "done"}, {"choices": [{"delta": {}, "message": {"content": "done"}}]}
        ),
        "not streamed, and indented": {
            "status": 200,
            "body": json.dumps(whole({"content": "done"})["body"], indent=2),
        },
        "thinking tags": says("<thinking>hmm</thinking>done"),
        "empty think tags": says("\n<think>\n\n</think>\n\ndone"),
        "only the closing tag": says("hmm\n</think>\n\ndone"),
        "only the closing tag, after a space": says("hmm </think>done"),
    },
)
def test_an_odd_but_complete_reply_is_read_the_first_time(model, reply):
    assert play(model, [reply])[0].answer == "done"
    assert len(model.requests) == 1


def test_calls_in_a_reply_that_was_not_streamed_stay_apart(model):
    message = {"content": None, "tool_calls": piece(name="echo", arguments=A)["tool_calls"] * 2}
    turn, ran = play(model, [whole(message), DONE])
    assert ran == [ECHO_A, ECHO_A]
    assert Repair.NOT_STREAMED in notes(turn)


HALF = {"content": "half an ans"}
BROKEN = {
    "cut text": stream(HALF, finish=None),
    "cut inside a chunk": stream(HALF, 'data: {"choices": [{"del', finish=None),
    "a mangled chunk in the middle": stream(HALF, 'data: {"cho\n\n', HALF, finish="stop"),
    "cut after a whole call": stream(piece(0, "a", "echo", B), finish=None),
    "nothing at all": stream(finish=None),
    "a cut whole body": {"status": 200, "body": '{"choices": [{"message": {"content": "ha'},
    "an error in a whole body": {"status": 200, "body": {"error": {"message": "Oops."}}},
    "an error after a call": stream(piece(0, "a", "echo", B), {"error": "Oops."}),
    "a flat error": stream(HALF, 'data: {"object": "error", "message": "Oops."}\n\n'),
    "an error line": stream(HALF, 'error: {"code": 500, "message": "Oops."}\n\n'),
    "an error event": stream(HALF, 'event: error\ndata: {"message": "Oops."}\n\n'),
    "an error in a list": stream(HALF, 'data: [{"error": {"code": 503}}]\n\n'),
    "an error as the finish reason": stream(HALF, finish="error"),
    "calls promised and not sent": stream(),
    "only white space": says(" \n"),
    "only reasoning": stream({"reasoning_content": f"<tool_call>{A}"}, finish="stop"),
    "reasoning never closed": says("<think>The answer is"),
    "the server refuses the call": stream({"error": {"code": "tool_use_failed"}}),
    "XML": says("Sure.\n<tool_call><function=echo><parameter=text>b</parameter></function>"),
    "GLM": says("<tool_call>echo\n<arg_key>text</arg_key>"),
    "MiniMax": says('<minimax:tool_call>\n<invoke name="echo">'),
    "DSML": says('<｜DSML｜tool_calls><｜DSML｜invoke name="echo">'),
    "DSML with other bars": says("<‖DSML‖tool_calls>"),
    "Mistral": says(f"[TOOL_CALLS]echo{B}"),
    "Harmony": says(f"<|channel|>commentary to=functions.echo<|message|>{B}"),
    "only the mark": says("Let me see. <tool_call>"),
    "bare JSON": says(f'{{"name": "echo", "parameters": {B}}}'),
    "JSON after prose": says(f'I will call it: {{"arguments": {B}, "name": "echo"}}'),
    "JSON alone in a fence": says(f'```json\n{{"name": "echo", "arguments": {B}}}\n```'),
    "Python": says('[echo(text="b")]'),
}


@named("broken", BROKEN)
def test_a_broken_reply_is_asked_for_again_and_no_tool_runs_twice(model, broken):
    turn, ran = play(model, [calls(("echo", {"text": "a"})), broken, DONE])
    assert (turn.answer, ran) == ("done", [ECHO_A])
    assert len(turn.iterations[1].retries) == 1


@named("broken", BROKEN)
def test_a_reply_that_stays_broken_is_never_the_answer(model, broken):
    turn, ran = play(model, [broken])
    assert (turn.status, turn.answer, ran, len(model.requests)) == ("failed", None, [], 4)


@pytest.mark.parametrize(
    "text",
    [
        "Qwen wraps calls in `<tool_call>{...}</tool_call>`.",
        f'A call looks like this:\n```\n<tool_call>{{"name": "echo", "arguments": {A}}}\n```',
        "The <tool_call> tag starts a call.",
        "Reasoning goes between <think> and </think> tags.",
        "The tag </think> ends it, as `a</think>b` shows.",
        '{"name": "Ann", "age": 3}',
        "echo(text) repeats a text.",
        "a < b\u2028c <",
    ],
)
def test_an_answer_that_only_looks_suspect_stays_as_written(model, text):
    assert play(model, [says(text)])[0].answer == text


UNMARKED = stream(counted("do", 22), counted("ne", 24), finish=None)


def test_a_server_that_never_marks_the_end_is_believed_the_second_time(model):
    turn, _ = play(model, [UNMARKED])
    assert turn.answer == "done"
    assert notes(turn) == [Problem.UNMARKED_END.cause, Repair.NO_END_MARK]
    assert turn.iterations[0].reply.raw.usage.output == 24


@named(
    "cut",
    {
        "text with a running count": stream(counted("half", 1), finish=None),
        "a call's header, then a gateway's DONE": stream(piece(0, "a", "ping"), END, finish=None),
    },
)
def test_an_unmarked_end_is_not_believed_the_first_time(model, cut):
    turn, ran = play(model, [cut, DONE])
    assert (turn.answer, ran) == ("done", [])


def test_a_key_in_a_reply_is_removed_everywhere(model):
    thought = {"reasoning": KEY, "reasoning_details": [{"type": "text", "text": KEY}]}
    turn, _ = play(model, [stream(thought, piece(0, KEY, KEY, KEY)), says(KEY)])
    assert turn.answer == "[key removed]"
