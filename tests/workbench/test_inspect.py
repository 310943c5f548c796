import json
import os
import shutil
import subprocess
from dataclasses import replace
from decimal import Decimal

import pytest

from agent.events import Raw, Reply, Request, Settings, Usage
from agent.storage import conversations
from agent.turn import Iteration
from agent.workbench import replay
from agent.workbench.cost import cost
from agent.workbench.requests import as_sent, curl
from agent.workbench.timeline import timeline
from tests.fake_model import KEY, calls, says, steps
from tests.workbench.runs import Office, look_up, random_run

OPENAI = "https://api.openai.com/v1"
needs_curl = pytest.mark.skipif(not shutil.which("curl") or os.name == "nt", reason="needs curl")


def iterations(log):
    return [iteration for turn in log.turns for iteration in turn.iterations]


@pytest.mark.parametrize("protocol", ["native", "steps"])
def test_requests_are_shown_as_the_server_received_them_after_a_restart(model, protocol):
    if protocol == "native":
        model.script(calls(look_up("北京")), says("Cold."), says("Yes."))
    else:
        model.script(steps(("TOOL", *look_up("北京"))), *[steps(("OUTPUT", "Cold."))] * 2)
    chat = Office().chat(protocol=protocol)
    chat.ask("How cold?")
    chat.ask("Sure?")
    log = conversations.load(chat.log.id)
    shown = [as_sent(log, iteration) for iteration in iterations(log)]
    assert json.dumps([body for body, _ in shown]) == json.dumps(model.requests)
    assert [old for _, old in shown] == [0, *(len(r["messages"]) for r in model.requests[:2])]


def test_messages_count_as_new_even_when_their_request_was_sent_twice(model):
    model.script(calls(look_up()), says(""), says("Cold."))
    chat = Office().chat()
    chat.ask("How cold?")
    assert as_sent(chat.log, chat.log.iteration) == (model.requests[-1], 2)


@needs_curl
def test_curl_sends_the_same_request_and_runs_nothing_in_it(model, tmp_path):
    model.script(says("One."), says("Two."))
    chat = Office().chat()
    chat.ask("'; touch a #\nEND\n$(touch b) `touch c` \\ \" \x1b[201~ \x9b \u2028 \U000e0041 天气")
    command = curl(
        as_sent(chat.log, chat.log.iteration)[0], f"{model.url}/'$(touch${{IFS}}d)'{{a,b}}"
    )
    assert all(line.isprintable() for line in command.split("\n"))
    subprocess.run(["sh"], input=command.encode(), check=True, capture_output=True)
    assert model.requests[1] == model.requests[0]
    assert KEY not in str(model.headers[-1])
    assert not list(tmp_path.glob("?"))


@needs_curl
def test_curl_takes_the_key_from_its_own_variable(model):
    model.script(says("Hello."))
    command = curl({"messages": [{"role": "user", "content": "Hi"}]}, model.url)
    subprocess.run(["sh"], input=command.encode(), check=True, capture_output=True)
    assert KEY not in command
    assert model.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert "$DEEPSEEK_API_KEY" in curl({}, "https://api.deepseek.com")
    assert "OPENAI_API_KEY" not in curl({}, "https://stranger.example/v1")


def priced(base_url=OPENAI, model="gpt-4o", usage=Usage(1000, 100, 400)):  # noqa: B008
    request = Request("native", 0, (), None, at=1_750_000_000)
    return Iteration(
        Settings(base_url=base_url, model=model), request, 0, reply=Reply(Raw(usage=usage))
    )


def test_cost_counts_cached_tokens_at_their_own_price():
    # In June 2025, gpt-4o cost $2.50 in, $1.25 cached and $10 out, for a million tokens.
    assert cost([priced(), priced()]) == 2 * Decimal("0.003")


@pytest.mark.parametrize(
    "unknown",
    [
        priced(model="no-such-model"),
        priced(base_url="https://proxy.example/v1"),
        priced(base_url="http://localhost:11434/v1"),
        priced(usage=None),
        priced(usage=Usage(1, 1, 5)),
    ],
)
def test_cost_is_never_guessed(unknown):
    assert cost([unknown]) is None
    assert cost([priced(), unknown]) is None


def test_the_timeline_starts_calls_together_after_their_reply(model):
    model.script(calls(look_up(), ("missing", {})), says("Cold."))
    turn = Office().chat().ask("How cold?")
    for iteration in turn.iterations:
        iteration.reply = replace(iteration.reply, raw=Raw(seconds=2))
        iteration.results = {id: replace(r, seconds=3) for id, r in iteration.results.items()}
    spans = [(span.kind, span.start) for span in timeline(turn)]
    assert spans == [("model", 0), ("tool", 2), ("error", 2), ("model", 5)]


def lit(turn):
    return replay.loop_source()[0][replay.current_lines(turn)[0]].strip()


def test_a_replay_pauses_where_a_live_run_does_and_runs_nothing(model):
    model.script(calls(look_up()), says("Cold."))
    office = Office()
    chat, live = office.chat(stepping=True), []
    turn = chat.ask("How cold?")
    while turn.status == "paused":
        live.append(lit(turn))
        chat.resume()
    saved = [lit(replay.turn_at(chat.log, turn, at)) for at in replay.pauses(chat.log, turn)]
    send, run = 'yield "send the request"', 'yield "run the tools"'
    assert saved == live == [send, run, send]
    assert lit(turn).startswith("while")
    assert office.looked_up == ["Oslo"]


@pytest.mark.parametrize("seed", range(6))
def test_any_run_replays_one_phase_at_a_time(model, seed):
    log = random_run(model, seed)
    for turn in log.turns:
        moments = [replay.turn_at(log, turn, at) for at in replay.pauses(log, turn)]
        sending = [len(moment.iterations) for moment in moments if not moment.open_calls]
        assert sending == list(range(len(turn.iterations)))
        assert lit(turn)
