"""However a reply is cut into chunks and bytes, the result is the same."""

import json
import random
from contextlib import suppress
from itertools import pairwise

import pytest

from agent.faults import Fault
from agent.models.stream import read_stream
from tests.fake_model import sse
from tests.models.wire import piece

BITS = ["a", " ", "北京", "😀", "\n", "\r", "\u2028", '"', "\\", "{", "}", "{}", "data: [DONE]"]
NAMES = ["echo", "get_time", "get_weather"]
REQUEST = {"tools": [{"function": {"name": name}} for name in NAMES]}


def words(rng):
    return "".join(rng.choices(BITS, k=rng.randrange(12)))


def cut(whole, rng):
    points = sorted(rng.sample(range(len(whole)), rng.randint(0, min(len(whole), 40))))
    return [whole[a:b] for a, b in pairwise([0, *points, len(whole)]) if a < b]


def read(pieces, show=lambda draft: None):
    return read_stream(pieces, REQUEST, show, patience=600)


def fragments(number, name, arguments, labels, rng):
    """One call, labelled in one of the ways that servers do it."""
    index = {"counted": number, "always 0": 0, "none": None}[labels["index"]]
    parts = cut(arguments, rng)
    if labels["snapshots"]:
        parts = ["".join(parts[: n + 1]) for n in range(len(parts))]
    yield piece(index, f"id{number}", name, rng.choice([None, ""]))
    for n, part in enumerate(parts):
        id, again = {
            "bare": (None, None),
            "empty": ("", ""),
            "repeated": (f"id{number}", name),
            "new id": (f"id{number}.{n}", None),
        }[labels["later"]]
        yield piece(index, id, again, part)


@pytest.mark.parametrize("seed", range(10))
def test_the_cuts_make_no_difference(seed):
    rng = random.Random(seed)
    for _ in range(60):
        text, reasoning = words(rng), words(rng)
        calls = [
            (rng.choice(NAMES), json.dumps({"a": {"a": words(rng)}}, ensure_ascii=seed % 2))
            for _ in range(rng.randrange(4))
        ]
        labels = {
            "index": rng.choice(["counted", "always 0", "none"]),
            "later": rng.choice(["bare", "empty", "repeated", "new id"]),
            "snapshots": rng.random() < 0.2,
        }
        deltas = [{"reasoning": part} for part in cut(reasoning, rng)]
        deltas += [{"content": part} for part in cut(text, rng)]
        for number, call in enumerate(calls):
            deltas += fragments(number, *call, labels, rng)
        deltas.append({"choices": [{"finish_reason": "stop"}]})
        body = "".join(sse(delta) + rng.choice(["", ": hi\n\n", "data:\n\n"]) for delta in deltas)
        drafts = []
        raw = read(cut(body.replace("\n", rng.choice(["\n", "\r\n"])).encode(), rng), drafts.append)
        assert (raw.text, raw.reasoning) == (text, reasoning)
        assert [(call["name"], call["arguments"]) for call in raw.calls] == calls, labels
        assert all(text.startswith(draft.text) for draft in drafts)


def test_a_stream_cut_at_any_byte_is_never_taken_for_whole():
    deltas = [{"content": "北京"}, piece(0, "a", "echo", ""), piece(0, arguments='{"a": 1}')]
    body = "".join(map(sse, [*deltas, {"choices": [{"finish_reason": "stop"}]}])).encode().strip()
    assert read([body]).calls
    for end in range(len(body)):
        with pytest.raises(Fault):
            read([body[:end]])


@pytest.mark.parametrize("seed", range(5))
def test_any_chunk_gives_a_storable_reply_or_a_fault(seed):
    rng = random.Random(seed)

    def mangled(value):
        if rng.random() < 0.07:
            return rng.choice([None, 5, -1.5, True, "", "\ud83d", [], [[]], [None], {}, {"a": 1}])
        if isinstance(value, dict):
            return {key: mangled(inner) for key, inner in value.items()}
        return list(map(mangled, value)) if isinstance(value, list) else value

    delta = {"content": "a", "reasoning": "b", "reasoning_details": [{"text": "c"}]}
    delta |= piece(0, "a", "echo", "{}", extra_content={"a": "b"})
    usage = {"prompt_tokens": 1, "prompt_tokens_details": {"cached_tokens": 1}}
    chunk = {"choices": [{"delta": delta, "finish_reason": "stop"}], "usage": usage, "error": None}
    replies = []
    for _ in range(400):
        with suppress(Fault):
            replies.append(read(f"data: {json.dumps(mangled(chunk))}\n\n".encode() for _ in "ab"))
    assert replies
    assert all(json.dumps(vars(raw), default=vars, ensure_ascii=False).encode() for raw in replies)


def test_a_reply_of_very_many_pieces_is_read():
    calls = [piece(n, f"id{n}", "echo", "{}") for n in range(10_000)]
    body = "".join(map(sse, [*calls, {"choices": [{"finish_reason": "stop"}]}]))
    assert len(read([body.encode()]).calls) == 10_000
