"""The two agents behind one signature: (tools, questions) -> what happened.

With no questions, an agent only lets the server read the start of its prompt.
"""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from agent import Chat, models, protocols
from agent.events import Call, Question, Request, Settings
from agent.log import Log
from agent.models import builtin
from agent.toolbox import execute
from agent.waiting import Stop

PEERS = Path(__file__).parents[2] / ".venv-peers"
LIMIT = 6  # model requests for one question; no task needs more than four
# An agent that goes in circles would take minutes. A limit in seconds would make the score depend
# on the machine.
TOKENS = 450  # written for one question


@contextmanager
def glassloop(model):
    def run(tools, questions):
        options = {"provider": "builtin", "model": model, "max_iterations": LIMIT}
        chat = Chat(tools, save=False, sample_weather=True, **options)
        if not questions:
            log = Log([chat.agent.logged_settings, Question("Hello")])
            with models.connect(log, Stop()) as send:
                send(protocols.choose(log).write(log) | {"max_tokens": 1})
        answers = [_answer(chat.ask(question)) for question in questions]
        iterations = [iteration for turn in chat.log.turns for iteration in turn.iterations]
        return {
            "answer": answers[-1] if answers else None,
            "calls": [_record(*pair) for turn in chat.log.turns for pair in turn.results],
            "replies": [raw.text for iteration in iterations for raw in iteration.attempts],
            "read": sum(i.usage.input - i.usage.cached for i in iterations),
            "written": sum(i.usage.output for i in iterations),
        }

    yield run


@contextmanager
def smolagents(model):
    base_url, key = builtin.serve(model, lambda stage, done: None)
    options = {"model_id": model, "api_base": base_url, "api_key": key}
    options["temperature"] = 0
    # The tools read their settings from a log that has reached its first iteration.
    log = Log([Settings(sample_weather=True), Question(""), Request("native", 0, (), None)])

    def exchange(message):
        print(json.dumps(message), file=peer.stdin, flush=True)
        return json.loads(peer.stdout.readline())

    def run(tools, questions):
        specs = [vars(tool.spec) for tool in tools]
        job = {"model": options, "tools": specs, "questions": questions, "limit": LIMIT}
        job["tokens"] = TOKENS
        calls, message = [], exchange(job)
        while "call" in message:
            call = Call("", message["call"], message["arguments"])
            tool = next(tool for tool in tools if tool.name == call.name)
            result = execute(tool, call, call.arguments, log)
            calls.append(_record(call, result))
            message = exchange(result.text)
        return message | {"calls": calls}

    command = [PEERS / "bin/python", "-P", Path(__file__).with_name("smolagents_side.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        peer.stdout.readline()  # it has started
        yield run


def _answer(turn):
    return turn.answer if sum(i.usage.output for i in turn.iterations) <= TOKENS else None


def _record(call, result):
    outcome = {"observation": result.text, "ok": result.ok}
    return {"name": call.name, "arguments": call.arguments, **outcome}


AGENTS = {"glassloop": glassloop, "smolagents": smolagents}
