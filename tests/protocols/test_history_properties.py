"""Whatever happened before, the next request is valid. The `model` fixture is the judge."""

import random
from dataclasses import replace

import pytest

from agent import needs_approval, runner
from agent.faults import Problem
from agent.log import Log
from agent.runner import Conversation
from agent.tool import make_tool
from tests.fake_model import calls, fails, says, steps
from tests.models.wire import chat, piece, stream, tools

NATIVE = [
    says("done"),
    calls(("echo", {"text": "a"}), ("divide", {"a": 1, "b": 0})),
    calls(("ping", {}), ("send", {})),
    calls(("no such tool!", {})),
    stream({"reasoning_content": "hmm", "content": "So:"}, piece(0, "", "echo", '{"text":"a')),
    stream(piece(0, "a", "ping", "{}"), piece(1, "a", "ping", ""), finish="length"),
    stream(piece(0, "call00002", "echo", '{"text":"a"}{"text":"\\ud83d"}')),
    fails(400, "This model does not support tools"),
]
STEPS = [
    steps(("OUTPUT", "done")),
    steps(("START", "a")),
    steps(("THINK", "a"), ("ANALYZE", "b")),
    steps(("THINK", "a"), ("TOOL", "echo", "a"), ("OBSERVE", "b")),
    steps(("TOOL", "send", {})),
    steps(("TOOL", "divide", "1/2")),
    says('{"step": "TOOL", "tool_name": "echo", "input": {"te'),
]
FAULTS = [
    says(""),
    stream({"content": "half"}, finish=None),
    fails(400, "maximum context length"),
    fails(401, "No."),
    fails(502, "No."),
]
CHANGES = {
    "protocol": ["auto", "native", "steps"],
    "provider": ["custom", "openai", "deepseek", "gemini"],
    "model": ["a", "b"],
    "one_step": [False, True],
    "stepping": [False, False, True],
    "max_iterations": [1, 2, 5],
    "context_tokens": [512, 32_768],
    "answer_schema": [None, None, {"type": "string"}, {"type": "object"}],
}


@needs_approval
def send() -> str:
    """Send something."""
    return "sent"


@pytest.mark.parametrize("seed", range(12))
def test_every_request_is_valid(model, monkeypatch, seed):
    monkeypatch.setattr(runner, "wait_for_any", lambda *_: None)
    rng = random.Random(seed)
    model.decide = lambda body: rng.choice(
        FAULTS if rng.random() < 0.2 else STEPS if "OBSERVE" in str(body["messages"][0]) else NATIVE
    )
    everything, talk = tuple(map(make_tool, [*tools([]), send])), chat()
    talk.ask("First")
    for _ in range(25):
        name = rng.choice(list(CHANGES))
        settings = replace(talk.agent.settings, **{name: rng.choice(CHANGES[name])})
        talk.agent = runner.Agent(settings, everything if rng.random() < 0.85 else ())
        action = rng.choice(["ask", "ask", "resume", "resume", "decide", "crash", "stop"])
        if action == "crash":  # all after some event of the last turn is lost
            kept = rng.randint(talk.log.turn.position + 1, len(talk.log.events))
            talk.conversation = Conversation(Log(talk.log.events[:kept]))
        elif action == "stop":
            talk.conversation.ask("Never mind", talk.agent)
            talk.conversation.stop()
        elif action == "decide" and talk.waiting:
            rng.choice([talk.approve, talk.deny])(talk.waiting[0])
        else:
            talk.ask("Next") if action == "ask" else talk.resume()
        stopped = talk.log.turn.stopped
        assert not stopped or stopped.cause != Problem.UNEXPECTED.cause, stopped.detail

    assert model.requests
    for request in model.requests:
        roles = [message["role"] for message in request["messages"]]
        assert roles[:2] == ["system", "user"]
        assert "assistant assistant" not in " ".join(roles)
        assert all(m["content"] or m.get("tool_calls") for m in request["messages"])
