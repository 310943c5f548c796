import json
import random

import pytest

from agent import Chat
from agent.events import Question, Raw, Reply
from agent.log import Log
from agent.storage import conversations
from tests.fake_model import calls, fails, says, steps


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_requests_is_rebuilt_exactly(seed):
    rng = random.Random(seed)
    log, sent, messages = Log([Question("q")]), [], []
    for _ in range(30):
        start, end = sorted(rng.choices(range(len(messages) + 1), k=2))
        messages = messages[:start] + messages[end:] if rng.random() < 0.3 else list(messages)
        messages += [{"role": "user", "content": rng.choice("ab")} for _ in range(rng.randrange(3))]
        sent.append({"model": rng.choice("mmn"), "messages": messages} | rng.choice([{}, {"x": 1}]))
        log.add_request("native", sent[-1])
        log.add(Reply(Raw()))
    assert json.dumps(log.bodies(log.turn.iterations)) == json.dumps(sent)


@pytest.mark.parametrize("seed", range(8))
def test_a_log_cut_off_at_any_event_reopens_and_continues(model, seed):
    rng, ran = random.Random(seed), []

    def act(number: int) -> str:
        """A side effect."""
        ran.append(number)
        return "acted"

    numbers = iter(range(100))
    for _ in range(3):
        model.script(calls(*[("act", {"number": next(numbers)}) for _ in range(rng.randint(1, 3))]))
    model.script(fails(500, "oops", headers={"retry-after": "0"}), says("done"))
    chat = Chat([act])
    chat.ask("Go")
    events, model.decide = chat.log.events, lambda request: says("done")

    for end in range(2, len(events)):
        chat.conversation.log = log = conversations.load(conversations.create("cut", events[:end]))
        begun = {
            call.arguments["number"]
            for iteration in log.turn.iterations
            for call in iteration.calls
            if call.id in iteration.started
        }
        ran.clear()
        assert (chat.resume() if rng.random() < 0.5 else chat.ask("Next")).answer == "done"
        assert not begun & set(ran)


def test_a_reopened_conversation_gives_the_requests_that_the_server_got(model):
    model.script(calls(("calculate", {"expression": "1+1"})), says("二"), steps(("OUTPUT", "ok")))
    chat = Chat()
    chat.ask("一加一?")
    chat.agent = Chat(["get_time"], protocol="steps").agent
    chat.ask("Thanks")
    log = conversations.load(chat.log.id)
    assert log.events == chat.log.events
    assert log.bodies(i for turn in log.turns for i in turn.iterations) == model.requests
