"""Real runs of the real loop, for the workbench to work on."""

import random

from agent import Chat
from agent.events import Copied, Trimmed
from agent.registry import open_conversation
from agent.storage import conversations
from agent.tool import needs_approval
from tests.fake_model import calls, fails, says


class Office:
    """Two tools that count their runs. One has a side effect, and waits for approval."""

    def __init__(self):
        self.looked_up, self.sent = [], []

        def look_up(city: str) -> str:
            """Look up a temperature."""
            self.looked_up.append(city)
            return f"{city}: 5 °C"

        @needs_approval
        def send(text: str) -> str:
            """Send a message."""
            self.sent.append(text)
            return "Sent."

        self.tools = [look_up, send]

    def chat(self, **choices):
        return Chat(self.tools, **choices)

    def open(self, events, **choices):
        """A chat on a saved copy of these events."""
        chat = self.chat(**choices)
        chat.conversation = open_conversation(conversations.create("copy", events))
        return chat


def look_up(city="Oslo"):
    return ("look_up", {"city": city})


def send(text="Cold today"):
    return ("send", {"text": text})


def random_run(model, seed):
    """A conversation with retries, failures, pauses, limits, approvals and abandoned turns."""
    rng = random.Random(seed)
    replies = [
        says('It\'s "cold" <b>$HOME</b> 冷 🥶'),
        calls(look_up()),
        calls(look_up("Rome"), send()),
        calls(("no such tool", {})),
        says(""),
        fails(400, "Refused."),
    ]
    model.decide = lambda body: rng.choice(replies)
    chat = Office().chat(stepping=rng.random() < 0.3, max_iterations=3)
    chat.ask("First?")
    for _ in range(8):
        if rng.random() < 0.25 or chat.log.turn.answer:
            chat.ask("And then?")
        elif chat.waiting:
            rng.choice([chat.approve, chat.deny])(chat.waiting[0])
        else:
            chat.resume()
    if rng.random() < 0.5:
        chat.log.add(Trimmed(len(chat.log.turns) - 1))
        chat.log.add(Copied("fork"))
    return chat.log
