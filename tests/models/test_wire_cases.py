"""Ways in which real servers and models misbehave, each reduced from public bug reports."""

import json
from pathlib import Path

import pytest

from agent.faults import Problem, Repair
from tests.fake_model import KEY, calls, fails, says, sse, steps
from tests.models.wire import DONE, notes, piece, play, stream

pytestmark = pytest.mark.usefixtures("no_waiting")

CASES = json.loads((Path(__file__).parent.parent / "data/wire_cases.json").read_bytes())
A, B = '{"text":"a"}', '{"text":"b"}'
ECHO_A, ECHO_B, PING = ["echo", {"text": "a"}], ["echo", {"text": "b"}], ["ping", {}]
END = "data: [DONE]\n\n"


def named(argument_names, cases):
    return pytest.mark.parametrize(argument_names, cases.values(), ids=cases)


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
