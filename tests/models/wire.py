"""Playing a case of a misbehaving server, or model, to a real Chat."""

import json

import pytest

from agent import Chat
from tests.fake_model import KEY, fails, says

DONE = says("done")
A, B = '{"text":"a"}', '{"text":"b"}'
ECHO_A, ECHO_B, PING = ["echo", {"text": "a"}], ["echo", {"text": "b"}], ["ping", {}]


def named(argument_names, cases):
    return pytest.mark.parametrize(argument_names, cases.values(), ids=cases)


def tools(ran):
    """The tools that the cases call. Each notes in `ran` that it did."""

    def echo(text: str) -> str:
        """Repeat a text."""
        ran.append(["echo", {"text": text}])
        return f"echoed {text}"

    def divide(a: int, b: int) -> float:
        """Divide one whole number by another."""
        ran.append(["divide", {"a": a, "b": b}])
        return a / b

    def ping(host: str = "") -> str:
        """Check that a service is up."""
        ran.append(["ping", {"host": host} if host else {}])
        return "pong"

    return echo, divide, ping


def chat(ran=None, **choices):
    return Chat(tools([] if ran is None else ran), save=False, **choices)


def notes(turn):
    return [note.text for iteration in turn.iterations for note in iteration.notes]


def piece(index=None, id=None, name=None, arguments=None, **more):
    """A delta with one fragment of a call. What is None is left out."""
    function = {"name": name, "arguments": arguments}
    fragment = {"index": index, "id": id, "function": _present(function), **more}
    return {"tool_calls": [_present(fragment)]}


def stream(*items, finish="tool_calls", **more):
    return {"stream": list(items), "finish": finish, **more}


def play(model, replies, protocol="native", unsupported=()):
    """The turn, and the calls that ran. The last reply repeats.

    A reply's request must hold its `needs` and none of its `forbids`; one that holds
    anything `unsupported` gets a 400.
    """
    waiting, ran = list(replies), []

    def decide(body):
        sent, reply = json.dumps(body, ensure_ascii=False, separators=(",", ":")), waiting[0]
        if refused := [text for text in unsupported if text in sent]:
            return fails(400, f"{refused[0]} is not supported")
        model.complaints += [f"lacks {t}" for t in reply.get("needs", []) if t not in sent]
        model.complaints += [f"holds {t}" for t in reply.get("forbids", []) if t in sent]
        return waiting.pop(0) if len(waiting) > 1 else reply

    model.decide = decide
    played = chat(ran, protocol=protocol)
    turn = played.ask("Do the task.")
    assert KEY not in repr(played.log.events)
    return turn, sorted(ran, key=str)


def _present(fields):
    return {key: value for key, value in fields.items() if value is not None}
