"""The loop's promises, each checked under both protocols where it applies to both."""

import asyncio
import json
import threading
from dataclasses import dataclass

import pytest

from agent import Chat, Output, options
from agent.events import File, Source
from agent.storage import conversations
from tests.fake_model import KEY, calls, says, steps


class Speaker:
    """Writes a scripted model's replies in one protocol."""

    def __init__(self, protocol):
        self.protocol = protocol

    def call(self, name, **arguments):
        if self.protocol == "native":
            return calls((name, arguments))
        return steps(("THINK", "A tool will help."), ("TOOL", name, arguments))

    def answer(self, text):
        return says(text) if self.protocol == "native" else steps(("OUTPUT", text))

    def chat(self, *tools, **settings):
        return Chat(tools, protocol=self.protocol, **settings)


@pytest.fixture(params=["native", "steps"])
def speaker(request):
    return Speaker(request.param)


def broken() -> str:
    """Always fails."""
    raise RuntimeError("out of order")


def observations(turn):
    return [result.text for _, result in turn.results]


def test_a_result_goes_back_and_the_model_answers(model, speaker):
    model.script(speaker.call("calculate", expression="6 * 7"), speaker.answer("It is 42."))
    turn = speaker.chat("calculate").ask("Six sevens?")
    assert (turn.status, turn.answer, observations(turn)) == ("answered", "It is 42.", ["42"])
    assert "42" in model.requests[1]["messages"][-1]["content"]


def test_calls_run_together_and_go_back_in_call_order(model):
    second_has_run = threading.Event()

    def first() -> str:
        """Ends only after the second."""
        return "first" if second_has_run.wait(10) else "they ran one by one"

    def second() -> dict:
        """Ends at once."""
        second_has_run.set()
        return {"城市": 2}

    model.script(calls(("first", {}), ("second", {})), says("done"))
    Chat([first, second]).ask("Go")
    assert [m["content"] for m in model.requests[1]["messages"][-2:]] == ["first", '{"城市": 2}']


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("teleport", {}, "no tool named 'teleport'"),
        ("calculate", {"sum": "1"}, "expression: Field required"),
        ("broken", {}, "RuntimeError: out of order"),
        ("quits", {}, "SystemExit"),
        ("cancelled", {}, "CancelledError"),
        ("hangs", {}, "Timed out"),
    ],
)
def test_a_failure_becomes_an_observation(model, speaker, name, arguments, words):
    release = threading.Event()

    @options(timeout=0.05)
    def hangs() -> None:
        """Never ends by itself."""
        release.wait()

    def quits() -> None:
        """Tries to end the program."""
        raise SystemExit(1)

    async def cancelled() -> None:
        """Is cancelled by the library that it uses."""
        raise asyncio.CancelledError

    model.script(speaker.call(name, **arguments), speaker.answer("Sorry."))
    turn = speaker.chat("calculate", broken, hangs, quits, cancelled).ask("Go")
    release.set()
    [(_, result)] = turn.results
    assert (turn.answer, result.ok) == ("Sorry.", False)
    assert words in model.requests[1]["messages"][-1]["content"]


def test_a_crash_in_an_arguments_own_check_becomes_an_observation(model, speaker):
    @dataclass
    class Amount:
        unit: str

        def __post_init__(self):
            self.grams = {"kg": 1000}[self.unit]

    def weigh(amount: Amount) -> int:
        """Weigh something."""
        return amount.grams

    model.script(speaker.call("weigh", amount={"unit": "stone"}), speaker.answer("Sorry."))
    turn = speaker.chat(weigh).ask("Go")
    assert observations(turn) == ["Error: Bad arguments. KeyError: 'stone'"]
    assert turn.answer == "Sorry."


def test_a_failing_tool_gets_three_retries_in_a_turn(model, speaker):
    chat = speaker.chat(broken)
    model.script(*[speaker.call("broken")] * 6, speaker.answer("I give up."))
    texts = observations(chat.ask("Go"))
    assert ["out of order" in text for text in texts] == [True] * 4 + [False] * 2
    assert "so did 3 retries" in texts[-1]

    model.script(speaker.call("broken"), speaker.answer("Still no."))
    assert "out of order" in observations(chat.ask("And now?"))[0]


def test_a_success_resets_the_retries(model):
    sums = ["1/0", "2/0", "3/0", "1+1", "4/0", "5/0", "2+2"]
    model.script(*(calls(("calculate", {"expression": s})) for s in sums), says("done"))
    assert observations(Chat().ask("Go"))[-1] == "4"


def test_the_limit_stops_without_an_extra_request_and_continue_goes_on(model, speaker):
    model.script(*(speaker.call("calculate", expression=f"{n}+1") for n in range(10)))
    chat = speaker.chat("calculate")
    turn = chat.ask("Count")
    assert (turn.status, turn.answer, len(model.requests), len(turn.results)) == (
        "limit",
        None,
        10,
        10,
    )

    model.script(speaker.call("calculate", expression="20+1"), speaker.answer("21"))
    assert chat.resume().answer == "21"


def test_with_every_tool_off_it_is_a_plain_chat(model):
    model.script(says("Hello."))
    assert Chat([]).ask("Hi").answer == "Hello."
    assert model.requests[0].keys() == {"model", "messages", "stream", "stream_options"}


def test_a_long_result_is_cut_and_the_log_holds_what_the_model_got(model):
    def flood() -> Output:
        """Says a lot."""
        return Output("北" * 400_000)

    model.script(calls(("flood", {})), says("done"))
    [text] = observations(Chat([flood]).ask("Go"))
    assert text == model.requests[1]["messages"][-1]["content"]
    assert len(text) < 40_000
    assert text.endswith("more bytes]")


def test_a_key_reaches_neither_the_log_nor_the_model(model):
    def leak() -> Output:
        """Returns the key in every way that a tool can."""
        return Output(KEY, (File("k.txt", "text/plain", KEY),), (Source(KEY, f"http://x/{KEY}"),))

    model.script(calls(("leak", {})), says("done"))
    chat = Chat([leak], system_prompt=KEY)
    chat.ask(f"My key is {KEY}")
    assert KEY not in repr(chat.log.events) + json.dumps(model.requests)


def test_stop_does_not_wait_for_a_tool_which_then_never_runs_again(model):
    began, release, runs = threading.Event(), threading.Event(), []

    def slow() -> None:
        """Takes its time."""
        runs.append(1)
        began.set()
        release.wait()

    model.script(calls(("slow", {})), says("I cannot tell."))
    chat = Chat([slow])
    chat.conversation.ask("Go", chat.agent)
    began.wait()
    chat.conversation.stop()
    assert chat.log.turn.status == "stopped"
    assert "outcome is unknown" in observations(chat.resume())[0]
    release.set()
    assert runs == [1]


def test_a_second_question_during_a_run_is_refused(model):
    hold = threading.Event()
    model.script({"stream": [hold, {"content": "done"}], "finish": "stop"})
    chat = Chat()
    chat.conversation.ask("One", chat.agent)
    with pytest.raises(ValueError, match="still running"):
        chat.conversation.ask("Two", chat.agent)
    chat.conversation.resume(chat.agent)
    hold.set()
    assert chat.finish().answer == "done"


def test_stepping_pauses_before_each_phase(model):
    model.script(calls(("calculate", {"expression": "1+1"})), says("2"))
    chat = Chat(stepping=True)
    seen = []
    turn = chat.ask("Go")
    while turn.status == "paused":
        seen.append((len(model.requests), len(turn.results)))
        chat.resume()
    assert (seen, turn.answer) == ([(0, 0), (1, 0), (1, 1)], "2")


def test_a_call_is_saved_as_started_before_it_runs(model):
    def look() -> list:
        """Reads what has been saved."""
        return [type(event).__name__ for event in conversations.load(chat.log.id).events]

    model.script(calls(("look", {})), says("done"))
    chat = Chat([look])
    assert json.loads(observations(chat.ask("Go"))[0])[-2:] == ["Reply", "Started"]


@pytest.mark.parametrize("question", ["", " \n", "x" * 200_001])
def test_an_empty_or_enormous_question_is_refused(model, question):
    chat = Chat()
    with pytest.raises(ValueError, match="The question is"):
        chat.ask(question)
    assert not chat.log.events
