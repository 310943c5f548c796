"""Which call does a streamed fragment belong to? Servers omit, repeat and reuse every label."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise, product

from agent.events import Json
from agent.faults import Repair


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    echo: Json = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        ends_well = self.pieces and self.pieces[-1].rstrip()[-1:] in "}"  # spares most joins
        return bool(ends_well) and _is_object("".join(self.pieces))


class CallFragments:
    def __init__(self, tool_names: Collection[str]) -> None:
        self.tool_names = tool_names
        self.calls: list[PartialCall] = []
        self.repairs: dict[Repair, None] = {}  # a set that keeps its order
        self._latest: dict[tuple[int | None, str], PartialCall] = {}  # by index, id, both, neither

    def add(self, fragment: Json) -> int:
        """Take in a fragment, and return its size."""
        function = fragment.get("function") or fragment
        index, id = fragment.get("index"), str(fragment.get("id") or "")
        name, arguments = str(function.get("name") or ""), function.get("arguments")
        if not isinstance(arguments, str | None):
            arguments = json.dumps(arguments, ensure_ascii=False)
            self.repairs[Repair.ARGUMENT_FORM] = None

        call = self._call_for(index, id, name, arguments or "")
        call.id = call.id or id
        self._latest |= dict.fromkeys(product([index, None], [id, ""]), call)
        if not (call.name and call.pieces):  # a name may come in parts, or again
            call.name = name if name.startswith(call.name) else call.name + name
        if arguments:
            call.pieces.append(arguments)
        if signature := fragment.get("extra_content"):
            call.echo["extra_content"] = signature
        return 1 + len(name) + len(arguments or "")

    def finished(self) -> tuple[Json, ...]:
        return tuple(
            {"id": call.id, "name": call.name, "arguments": self._arguments(call)} | call.echo
            for call in self.calls
            if call.name or call.pieces
        )

    def _call_for(self, index: int | None, id: str, name: str, arguments: str) -> PartialCall:
        """The latest call with this index and id, or else with this index, or else a new one."""
        call = self._latest.get((index, id)) or self._latest.get((index, ""))
        if call and not self._starts_another(call, id, name, arguments):
            if (id and call.id and id != call.id) or (name and call.name):
                self.repairs[Repair.CALL_PIECES] = None
            return call
        if call and index is not None:
            self.repairs[Repair.CALL_PIECES] = None
        # A new index with no name: some servers number the fragments, not the calls.
        last = self._latest.get((None, id))
        if last and arguments and not name and not last.is_whole:
            self.repairs[Repair.CALL_PIECES] = None
            return last
        self.calls.append(PartialCall())
        return self.calls[-1]

    def _starts_another(self, call: PartialCall, id: str, name: str, arguments: str) -> bool:
        if not (name and call.name):
            return False
        has_new_id = bool(id and call.id and id != call.id)
        if name != call.name:  # another tool, unless it is the rest of this one's name
            return has_new_id or bool(call.pieces) or {name, call.name} <= set(self.tool_names)
        if call.pieces and arguments and not arguments.lstrip().startswith("{"):
            return False  # the middle of some arguments, however it is labelled
        if id and call.id:
            return has_new_id
        # With no ids to go by: the last call is complete, and this is not a repeat of it.
        return bool(arguments) and call.is_whole and arguments != "".join(call.pieces)

    def _arguments(self, call: PartialCall) -> str:
        # Joining comes first: a piece of a good stream can look like a whole object by chance.
        each_extends_the_last = all(b.startswith(a) for a, b in pairwise(call.pieces))
        if len(call.pieces) > 1 and each_extends_the_last and not call.is_whole:
            self.repairs[Repair.SNAPSHOTS] = None
            return call.pieces[-1].strip()
        return "".join(call.pieces).strip()


def _is_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text, strict=False), dict)
    except (ValueError, RecursionError):
        return False
