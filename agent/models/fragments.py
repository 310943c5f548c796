"""Which call does a streamed fragment belong to? Servers omit, repeat and reuse every label."""

import json
from dataclasses import dataclass, field
from itertools import pairwise

from agent.events import Json
from agent.faults import Repair
from agent.keys import redact


@dataclass
class PartialCall:
    index: int | None
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    echo: Json = field(default_factory=dict)


class CallFragments:
    def __init__(self) -> None:
        self.calls: list[PartialCall] = []
        self.repairs: dict[Repair, None] = {}  # a set that keeps its order
        self.size = 0

    def add(self, fragment: Json) -> None:
        function = fragment.get("function") or {}
        index, id = fragment.get("index"), str(fragment.get("id") or "")
        name, arguments = str(function.get("name") or ""), function.get("arguments")
        if not isinstance(arguments, str | None):
            arguments = json.dumps(arguments, ensure_ascii=False)
            self.repairs[Repair.ARGUMENT_FORM] = None

        call = self._continued_call(index, id)
        if call is None or _starts_another(call, id, name, arguments or ""):
            if call and index is not None:
                self.repairs[Repair.CALL_PIECES] = None
            call = PartialCall(index, id)
            self.calls.append(call)
        elif (id and call.id and id != call.id) or (name and call.name):
            self.repairs[Repair.CALL_PIECES] = None

        call.id = call.id or id
        if name != call.name and not (call.name and call.pieces):
            call.name += name
        if arguments:
            call.pieces.append(arguments)
        if signature := fragment.get("extra_content"):
            call.echo["extra_content"] = signature
        self.size += 1 + len(name) + len(arguments or "")

    def finished(self) -> tuple[Json, ...]:
        return tuple(
            {"id": call.id, "name": redact(call.name), "arguments": self._arguments(call)}
            | call.echo
            for call in self.calls
            if call.name or call.pieces
        )

    def _continued_call(self, index: int | None, id: str) -> PartialCall | None:
        """The latest call with this index and id, or else with this index, or else the latest."""
        candidates = [call for call in reversed(self.calls) if index in (None, call.index)]
        same_id = [call for call in candidates if id and call.id == id]
        return next(iter(same_id or candidates), None)

    def _arguments(self, call: PartialCall) -> str:
        # Joining comes first: a piece of a good stream can look like a whole object by chance.
        joined = "".join(call.pieces)
        each_extends_the_last = all(b.startswith(a) for a, b in pairwise(call.pieces))
        if len(call.pieces) > 1 and each_extends_the_last and not _is_object(joined):
            self.repairs[Repair.SNAPSHOTS] = None
            return redact(call.pieces[-1])
        return redact(joined)


def _starts_another(call: PartialCall, id: str, name: str, arguments: str) -> bool:
    if not (name and call.name):
        return False
    if id and call.id and id != call.id:
        return True
    # With no new id to go by: the last call is complete, and this is not a repeat of it.
    so_far = "".join(call.pieces)
    return (name != call.name or arguments.strip() not in ("", so_far)) and _is_object(so_far)


def _is_object(text: str) -> bool:
    try:
        return text.rstrip().endswith("}") and isinstance(json.loads(text, strict=False), dict)
    except (ValueError, RecursionError):
        return False
