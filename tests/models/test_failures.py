"""Each failure names its cause and what to do; Retry and Stop work in the middle of one."""

import json
import os
import socket
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from agent.events import Retry
from agent.faults import Fault, Problem, Repair
from agent.log import Draft
from agent.models import probe, sse, stream
from agent.models.errors import explain
from agent.models.providers import PROVIDERS
from tests.fake_model import KEY, calls, fails, says, steps
from tests.models import wire
from tests.models.wire import DONE, chat, notes, play


def error(message, **more):
    return {"error": {"message": f"{message} {KEY}", **more}}


def wait_until(log, condition):
    while True:
        version = log.version
        if condition():
            return
        assert log.wait(version, 20)


@pytest.mark.parametrize(
    "status, body, problem",
    [
        (401, error("No."), Problem.BAD_KEY),
        (403, error("No."), Problem.BAD_KEY),
        (400, [error("API key not valid.")], Problem.BAD_KEY),
        (402, error("No."), Problem.NO_CREDIT),
        (429, error("No.", code="insufficient_quota"), Problem.NO_CREDIT),
        (400, error("Access denied.", code="Arrearage"), Problem.NO_CREDIT),
        (429, error("No.", code="1113"), Problem.NO_CREDIT),
        (429, [error("No.", details=[{"quotaId": "RequestsPerDay"}])], Problem.NO_CREDIT),
        (429, error("You exceeded your current quota."), Problem.RATE_LIMIT),
        (404, error("The model `x` does not exist."), Problem.UNKNOWN_MODEL),
        (404, {"error": f"model 'x' not found {KEY}"}, Problem.UNKNOWN_MODEL),
        (400, error("x is not a valid model ID"), Problem.UNKNOWN_MODEL),
        (404, {"detail": f"Not Found {KEY}"}, Problem.WRONG_URL),
        (200, f"<html>Read about our rate limits. {KEY}</html>", Problem.WRONG_URL),
        (200, {"error": f"Unexpected endpoint or method. {KEY}"}, Problem.WRONG_URL),
        (501, f"<html>Unsupported method {KEY}</html>", Problem.WRONG_URL),
        (400, error("No.", code="context_length_exceeded"), Problem.OVERFLOW),
        (400, {"object": "error", "message": f"maximum context length {KEY}"}, Problem.OVERFLOW),
        (400, error("Range of input length should be [1, 9]"), Problem.OVERFLOW),
        (400, error("No.", code=1261), Problem.OVERFLOW),
        (400, [error("The input token count exceeds the maximum.")], Problem.OVERFLOW),
        (400, error("Please reduce the length of the messages."), Problem.OVERFLOW),
        (400, error("It exceeds the available context size."), Problem.OVERFLOW),
        (429, error("Request too large for x.", code="rate_limit_exceeded"), Problem.OVERFLOW),
        (500, error("Oops."), Problem.SERVER_ERROR),
        (400, error("No."), Problem.REFUSED),
    ],
)
def test_a_failure_gives_cause_advice_and_the_providers_words(
    model, no_waiting, status, body, problem
):
    stopped = play(model, [{"status": status, "body": body}])[0].stopped
    assert (stopped.cause, stopped.advice) == (problem.cause, problem.advice)
    assert stopped.detail.endswith("[key removed]")
    assert "{" not in stopped.detail
    passing = problem in (Problem.RATE_LIMIT, Problem.SERVER_ERROR)
    assert len(model.requests) == (4 if passing else 1)


def test_a_server_that_is_down(model):
    with socket.socket() as held:  # ours, and not listening
        held.bind(("127.0.0.1", 0))
        turn = chat(base_url=f"http://127.0.0.1:{held.getsockname()[1]}/v1", model="x").ask("Hi")
    assert turn.stopped.cause == Problem.DOWN.cause


def test_a_server_that_says_nothing(model):
    os.environ["GLASSLOOP_TIMEOUT"] = "0.1"
    with socket.create_server(("127.0.0.1", 0)) as mute:
        turn = chat(base_url=f"http://127.0.0.1:{mute.getsockname()[1]}/v1", model="x").ask("Hi")
    assert turn.stopped.cause == Problem.STALLED.cause


def test_keep_alives_do_not_hide_a_stall(model):
    os.environ["GLASSLOOP_TIMEOUT"] = "0.1"
    model.script(wire.stream({"content": "half"}, threading.Event()))
    assert chat().ask("Hi").stopped.cause == Problem.STALLED.cause


def test_a_connection_left_open_after_the_end_holds_nothing_up(model):
    model.script(wire.stream({"content": "done"}, "data: [DONE]\n\n", threading.Event()))
    assert chat().ask("Hi").answer == "done"


@pytest.mark.parametrize("reply", [says("x" * 5000), wire.stream("x" * 200_000)])
def test_an_endless_reply_is_given_up(model, monkeypatch, reply):
    monkeypatch.setattr(stream, "MAX_REPLY_CHARACTERS", 1000)
    monkeypatch.setattr(sse, "MAX_EVENT_BYTES", 100_000)
    assert play(model, [reply])[0].stopped.cause == Problem.ENDLESS.cause


def test_a_filtered_reply_is_not_the_answer(model):
    turn, _ = play(model, [says("half", finish="content_filter")])
    assert turn.stopped.cause == Problem.FILTERED.cause


def test_an_answer_at_the_length_limit_says_so(model):
    turn, _ = play(model, [says("half", finish="length")])
    assert (turn.answer, notes(turn)) == ("half", [Repair.CUT_ANSWER])


def test_retry_picks_up_where_it_stopped(model):
    model.script(calls(("ping", {})), fails(402, "No credit."), DONE)
    talk = chat(ran := [])
    assert talk.ask("Hi").status == "failed"
    turn = talk.resume()
    assert (turn.answer, len(turn.iterations), len(ran)) == ("done", 2, 1)
    assert model.requests[2] == model.requests[1]


def test_retry_brings_fresh_attempts(model):
    model.script(*[says("")] * 7, DONE)
    talk = chat()
    assert talk.ask("Hi").status == "failed"
    assert talk.resume().answer == "done"


def test_an_overflow_leaves_out_old_turns_and_goes_on(model):
    model.script(says("old " * 99), fails(400, "maximum context length"), DONE)
    talk = chat()
    talk.ask("First")
    assert talk.ask("Second").answer == "done"
    assert [message["content"] for message in model.requests[2]["messages"][1:]] == ["Second"]


@pytest.mark.parametrize(
    "status, headers, body, seconds",
    [
        (429, {"retry-after": "7"}, "", 7),
        (429, {"retry-after-ms": "1500", "retry-after": "2"}, "", 1.5),
        (429, {"retry-after": formatdate(time.time() - 60, usegmt=True)}, "", 0),
        (429, {"retry-after": "soon"}, "", None),
        (429, {}, [{"error": {"details": [{"retryDelay": "38.6s"}]}}], 38.6),
        (429, {}, "Please try again in 1m30.5s.", 90.5),
        (429, {}, "Please try again in 20ms.", 0.02),
        (402, {"retry-after": "3"}, "", 3),
    ],
)
def test_the_wait_is_the_one_asked_for(status, headers, body, seconds):
    fault = explain(status, body, {}, headers)
    assert (fault.problem, fault.wait) == (Problem.RATE_LIMIT, seconds)


def test_waits_double_when_none_is_asked_for(model, no_waiting):
    turn, _ = play(model, [fails(429, "Slow down.")])
    assert [retry.wait for retry in turn.iterations[0].retries] == [0.5, 1, 2]


def test_a_long_wait_is_left_to_the_user(model):
    model.script(fails(429, "Slow down.", headers={"retry-after": "3600"}))
    assert chat().ask("Hi").stopped.cause == Problem.RATE_LIMIT.cause


def test_a_wait_is_visible_and_stop_ends_it(model):
    model.script(fails(429, "Slow down.", headers={"retry-after": "100"}), DONE)
    talk = chat()
    talk.conversation.ask("Hi", talk.agent)
    wait_until(talk.log, lambda: isinstance(talk.log.events[-1], Retry))
    assert talk.log.events[-1].wait == 100
    talk.conversation.stop()
    assert (talk.log.turn.status, len(model.requests)) == ("stopped", 1)
    assert talk.resume().answer == "done"


def test_stop_hangs_up_on_a_server_that_is_silent(model):
    with socket.create_server(("127.0.0.1", 0)) as server:
        talk = chat(base_url=f"http://127.0.0.1:{server.getsockname()[1]}/v1", model="x")
        talk.conversation.ask("Hi", talk.agent)
        server.settimeout(20)
        with server.accept()[0] as connection:
            connection.settimeout(20)
            connection.recv(1)
            talk.conversation.stop()
            while connection.recv(65536):  # times out unless the client hangs up
                pass
    assert talk.log.turn.status == "stopped"


def test_stop_hangs_up_in_the_middle_of_a_reply(model):
    model.script(wire.stream({"content": "half"}, threading.Event()))
    talk = chat()
    talk.conversation.ask("Hi", talk.agent)
    wait_until(talk.log, lambda: talk.log.live == Draft("half"))
    talk.conversation.stop()
    assert model.hung_up.wait(20)
    assert talk.log.turn.answer is None


@pytest.mark.parametrize(
    "status, message",
    [
        (400, "registry.ollama.ai/library/gemma3 does not support tools"),
        (404, "No endpoints found that support tool use."),
        (400, '"auto" tool choice requires --enable-auto-tool-choice'),
        (500, "tools param requires --jinja flag"),
        (400, "Function tools with reasoning_effort are not supported for this model."),
        (400, 'Unknown name "tools": Cannot find field.'),
        (400, "该模型不支持工具调用"),
    ],
)
def test_auto_moves_to_steps_says_so_and_stays_there(model, status, message):
    answer = steps(("OUTPUT", "done"))
    model.script(fails(status, message), steps(("TOOL", "ping", {})), answer, answer)
    talk = chat()
    turn = talk.ask("Hi")
    assert (turn.answer, notes(turn)) == ("done", [Repair.TO_STEPS])
    assert talk.ask("Again").answer == "done"
    assert ["tools" in request for request in model.requests] == [True, False, False, False]


def test_native_chosen_by_hand_is_not_changed(model):
    model.script(fails(400, "x does not support tools"))
    assert chat(protocol="native").ask("Hi").stopped.cause == Problem.NO_TOOLS.cause


@pytest.mark.parametrize("supported, protocol", [(False, "steps"), (True, "native")])
def test_auto_asks_llama_cpp_whether_it_dropped_the_tools(model, supported, protocol):
    handler = model.server.RequestHandlerClass
    props = {"status": 200, "body": {"chat_template_caps": {"supports_tools": supported}}}
    handler.version_string = lambda _: "llama.cpp"
    handler.do_GET = lambda self: self.whole(props if self.path == "/props" else fails(404, ""))
    model.decide = lambda body: DONE if "tools" in body else steps(("OUTPUT", "done"))
    turn = chat().ask("Hi")
    assert (turn.answer, turn.iterations[0].request.protocol) == ("done", protocol)


def test_llama_cpp_hanging_up_just_after_a_reply_causes_no_retry(model):
    def stream_then_hang_up(self, reply):
        chunk = {"choices": [{"delta": reply["stream"][0], "finish_reason": "stop"}]}
        body = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()
        self.begin(200, "text/event-stream", {"content-length": len(body)})
        self.wfile.write(body)
        self.rfile.read(1)  # until the client closes, or sends its next request
        self.close_connection = True

    handler = model.server.RequestHandlerClass
    handler.protocol_version, handler.stream = "HTTP/1.1", stream_then_hang_up
    handler.version_string = lambda _: "llama.cpp"
    model.script(steps(("TOOL", "ping", {})), steps(("OUTPUT", "done")))
    turn = chat(protocol="steps").ask("Hi")
    assert (turn.answer, wire.notes(turn)) == ("done", [])


@pytest.mark.parametrize("part", ["stream_options", "reasoning_content"])
def test_a_part_that_is_refused_is_left_out_from_then_on(model, part):
    thinking = wire.stream({"reasoning_content": "hmm"}, wire.piece(0, "a", "ping", "{}"))
    turn, _ = play(model, [thinking, calls(("ping", {})), DONE], unsupported=[part])
    assert (turn.answer, len(model.requests)) == ("done", 4)


def test_the_probe_lists_models_and_tries_a_real_request(model):
    model.script(says("OK"), fails(401, "Wrong key."))
    assert probe.model_names(model.url, KEY).result() == ["fake", "fake-large"]
    probe.say_hello(model.url, KEY, "fake")
    with pytest.raises(Fault) as caught:
        probe.say_hello(model.url, KEY, "fake")
    assert caught.value.problem is Problem.BAD_KEY


def test_every_sentence_has_its_chinese():
    file = Path(__file__).parents[2] / "pages/ui/locales/zh/faults.json"
    sentences = {*Repair, *(text for problem in Problem for text in problem.value)}
    sentences |= {PROVIDERS[name].label for name in ("builtin", "custom", "you")}
    assert sentences <= json.loads(file.read_bytes()).keys()


def test_auto_moves_to_steps_when_calls_keep_coming_as_text(model):
    leak = says('[{"arguments": {"text": "a"}, "name": "echo"}]')
    model.script(*[leak] * 4, steps(("OUTPUT", "done")))
    turn = chat().ask("Hi")
    assert (turn.answer, notes(turn)[-1]) == ("done", Repair.TO_STEPS)
    assert "tools" not in model.requests[-1]
    assert model.requests[-1]["messages"][-1]["content"] == "Hi"
