"""One Conversation object for each id, so that two tabs share a run instead of doubling it."""

import threading
from weakref import WeakValueDictionary

from agent.runner import Conversation
from agent.storage import conversations

# Weak, so a conversation leaves memory once no tab shows it and no run is on it.
_open: WeakValueDictionary[str, Conversation] = WeakValueDictionary()
_lock = threading.Lock()


def open_conversation(id: str | None = None) -> Conversation:
    """A saved conversation, or a new one. A new one is saved with its first question."""
    id = id or conversations.new_id()
    with _lock:
        conversation = _open.get(id)
        if conversation is None:
            conversation = _open[id] = Conversation(conversations.load(id))
            return conversation
    with conversation.lock:  # another program may have added to it, or deleted it
        if not conversation.running and conversations.length(id) != len(conversation.log.events):
            conversation.log = conversations.load(id)
    return conversation


def delete_conversation(id: str) -> None:
    if conversation := _open.get(id):
        conversation.stop()
    conversations.delete(id)
