"""What the loop needs from a protocol. The two real ones are in `protocols/`."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.events import Json, ProtocolName, Raw, Reply
from agent.log import Draft, Log


@dataclass(frozen=True)
class Protocol:
    """A way of talking about tools with a model. All three functions are pure."""

    name: ProtocolName
    write: Callable[[Log], Json]  # the log -> the next request
    read: Callable[[Raw, Log], Reply]  # the server's reply -> an event, or a Fault
    preview: Callable[[Draft], Draft]  # half a reply -> what is fit to show of it
