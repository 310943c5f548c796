"""Long-term memory: the model decides what to keep, and when to look for it."""

from agent.knowledge import in_chat, memories
from agent.knowledge.search import PATIENCE, Found
from agent.tool import ToolError, current_log, options

TIMEOUT = PATIENCE + 30  # the first call may wait for the embedding model


@options(timeout=TIMEOUT)
def remember(fact: str) -> str:
    """Save a fact for later conversations.

    Args:
        fact: One short sentence that makes sense alone.
    """
    try:
        is_new = memories.add(fact, current_log().id)
    except memories.BadMemory as error:
        raise ToolError(str(error)) from error
    saved = f"{'Remembered' if is_new else 'Already remembered'}: {fact.strip()}"
    return f"{saved}\n{memories.embed(in_chat)}".strip()


@options(timeout=TIMEOUT)
def recall(query: str) -> str:
    """Look up facts saved in earlier conversations, such as facts about the user.

    Args:
        query: What you want to know.
    """
    if not memories.count():
        return "No memories are saved."
    if not query.strip():
        return "\n".join(["Newest memories:", *(f"- {m.text}" for m in memories.newest(5))])
    return _listed("Closest memories, best first:", memories.find(query, 5, in_chat))


@options(timeout=TIMEOUT)
def forget(fact: str) -> str:
    """Delete one saved fact.

    Args:
        fact: Its exact words, as recall gives them.
    """
    # Some memory is always the closest, so a near match is offered and never deleted.
    if memories.delete_exact(fact):
        return f"Forgot: {fact.strip()}"
    if not memories.count():
        raise ToolError("Nothing was deleted: no memories are saved.")
    advice = "If you mean one of these, call forget again with its exact words:"
    raise ToolError(f"Nothing was deleted. {_listed(advice, memories.find(fact, 3, in_chat))}")


def _listed(heading: str, found: Found) -> str:
    lines = [heading, *(f"- {hit.text}" for hit in found.hits)]
    return "\n".join([*(lines if found.hits else ["No memory matches."]), found.notice]).strip()
