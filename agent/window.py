"""Short-term memory: which turns still fit in the model's context."""

from agent.events import Retry, Settings, Trimmed
from agent.faults import Problem
from agent.log import Log

FULL = 0.8  # the rest is room for the reply, and for error in the estimate
BYTES_PER_TOKEN = 4


def tokens_used(log: Log) -> int:
    """The size of the next request: the server's last count, or our estimate if that is more."""
    settings = log.settings
    prompt_and_tools = len(settings.system_prompt.encode()) + len(str(settings.tools))
    system_message = len(str(log.last_body["messages"][:1]).encode())  # longer under steps
    turns = sum(turn.size for turn in log.turns[log.first_turn :])
    estimate = (max(prompt_and_tools, system_message) + turns) // BYTES_PER_TOKEN
    return max(estimate, _last_count(log))


def check_fits(question: str, settings: Settings) -> None:
    """A question that cannot fit by itself would push out every earlier turn, for nothing."""
    if len(question.encode(errors="replace")) > settings.context_tokens * BYTES_PER_TOKEN:
        raise ValueError(
            "The question is longer than the model's context. Shorten it, add it as a document, "
            "or raise the context size."
        )


def make_room(log: Log) -> None:
    """Leave out old turns if the context is full, or the server has just said that it is.

    Half go at once. Between trims each request then starts like the last, which is what a
    provider's prompt cache needs.
    """
    last = log.events[-1]
    if isinstance(last, Retry) and last.note.text == Problem.OVERFLOW.cause:
        log.add(Trimmed(_first_turn_to_keep(log, share=0.5)))
        return
    used, room = tokens_used(log), FULL * log.settings.context_tokens
    if used > room and can_shrink(log):
        log.add(Trimmed(_first_turn_to_keep(log, share=0.5 * room / used)))


def can_shrink(log: Log) -> bool:
    return log.first_turn < len(log.turns) - 1


def _first_turn_to_keep(log: Log, share: float) -> int:
    """Only whole turns leave, so a call is never parted from its result."""
    size = sum(turn.size for turn in log.turns[log.first_turn :])
    first, wanted = log.first_turn, size * share
    while size > wanted and first < len(log.turns) - 1:
        size -= log.turns[first].size
        first += 1
    return first


def _last_count(log: Log) -> int:
    for turn in reversed(log.turns[-2:]):
        for iteration in reversed(turn.iterations):
            usage = iteration.reply.raw.usage if iteration.reply else None
            if usage and iteration.hidden_turns == log.first_turn:
                unsent = sum(len(result.text.encode()) for result in iteration.results.values())
                unsent += log.turn.size if turn is not log.turn else 0
                return usage.input + usage.output + unsent // BYTES_PER_TOKEN
    return 0
