import json
import random
from contextlib import suppress

import pytest

from agent.events import Question, Raw, Settings, ToolSpec
from agent.faults import Fault
from agent.log import Draft, Log
from agent.protocols import PROTOCOLS, structured
from agent.protocols.parsing import find_json, to_json

BITS = [
    *'{}[]",:\\ \n`<>|1a北\ud83d',
    *("<think>", "</think>", "<tool_call>", "```", "\\ud83d", "NaN", "1e999", "null", "echo"),
    *('{"step":', '"TOOL"', '"OUTPUT"', '"THINK"', ',"content":', ',"input":', ',"tool_name":'),
    *('{"step":"OUTPUT","content":', '{"step":"TOOL","tool_name":"echo","input":', "{}}", '"a"}'),
]
ECHO = ToolSpec("echo", "", {"type": "object", "properties": {"text": {"type": "string"}}})


def read_every_way(text):
    """What each reader makes of a text. Only a Fault may come in place of a result."""
    log = Log([Settings(tools=(ECHO,), answer_schema={"type": "object"}), Question("Hi")])
    stored = text.encode(errors="replace").decode()  # as the client hands it over
    results = [find_json(stored)]
    for protocol in PROTOCOLS.values():
        results.append(protocol.preview(Draft(text)))
        for raw in Raw(stored), Raw(calls=({"id": "", "name": "echo", "arguments": stored},)):
            with suppress(Fault):
                results.append(structured.checked(protocol).read(raw, log))
    return results


def random_value(rng, depth=0):
    kind = rng.choice("dl" if depth == 0 else "dlsn" if depth < 4 else "sn")
    if kind in "sn":
        text = "".join(rng.choices(BITS, k=4)).encode(errors="replace").decode()
        return text if kind == "s" else rng.choice([None, True, -3, 1.5e-9])
    inner = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return inner if kind == "l" else {f"k{n}": value for n, value in enumerate(inner)}


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_a_storable_result_or_a_fault(seed):
    rng = random.Random(seed)
    for _ in range(400):
        results = read_every_way("".join(rng.choices(BITS, k=rng.randrange(10))))
        assert json.dumps(results, default=vars, ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("seed", range(5))
def test_values_are_found_in_prose_and_a_cut_one_never_is(seed):
    rng = random.Random(seed)
    for _ in range(100):
        values = [random_value(rng) for _ in range(rng.randint(1, 3))]
        written = [json.dumps(value, indent=rng.choice([None, 2])) for value in values]
        prose = rng.choice(["", "\n", "Here {it} is: ", "\n```json\n"])
        assert find_json(prose + prose.join(written) + prose).values == values
        assert find_json(prose + written[0][: rng.randrange(len(written[0]))]).values == []


@pytest.mark.parametrize(
    "unit",
    [*'{["<` ', "{}", "{a", "[1", '{"a":', "a[]", "</think>", " </think> ", "<|", "```a\n", "<a:"],
)
def test_a_long_run_of_anything_is_read(unit):
    """At this size, work that grew with the square of the text would take minutes."""
    assert read_every_way(unit * (100_000 // len(unit)) + ".")


@pytest.mark.parametrize(
    "protocol, reply, answer",
    [
        ("native", "<think>hmm</think>It is 8.", "It is 8."),
        ("native", 'One moment.<tool_call>{"name": "echo"}</tool_call>', "One moment."),
        ("native", 'So<｜DSML｜tool_calls><｜DSML｜invoke name="echo">', "So"),
        ("steps", '{"step":"THINK","content":"hmm"}{"step":"OUTPUT","content":"a\\"b"}', 'a"b'),
        ("steps", '```json\n{"steps": [{"step": "OUTPUT", "content": "北京"}]}\n```', "北京"),
        ("steps", '{"step": "TOOL"} {"step": "OUTPUT", "content": "INVENTED"}', ""),
    ],
)
def test_a_preview_only_ever_shows_the_start_of_the_answer(protocol, reply, answer):
    shown = [PROTOCOLS[protocol].preview(Draft(reply[:n])).text for n in range(len(reply) + 1)]
    assert all(answer.startswith(text) for text in shown)
    assert shown[-1] == answer


def test_output_streams_before_its_step_is_closed():
    half = to_json({"step": "THINK", "content": "hmm"}) + '{"step": "OUTPUT", "content": "It is'
    assert PROTOCOLS["steps"].preview(Draft(half)) == Draft("It is", "hmm")
