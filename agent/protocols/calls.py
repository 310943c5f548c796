"""From a call as a model wrote it to one that is safe to run, and to send back in the history."""

import re
from contextlib import suppress
from typing import Any

from agent.events import Call, Json, Note, ToolSpec
from agent.faults import Repair
from agent.log import Log
from agent.protocols.parsing import find_json, parse_json, schema_error, to_json

USABLE_ID = re.compile(r"[\w:.-]{1,64}", re.ASCII)
# A name with a namespace before it, or with control tokens or its own signature after it.
MARKED_NAME = re.compile(r"\s*(?:functions\.)?([\w-]+)\s*(?:<\|.*|\(([\w\s,:]*)\))?", re.DOTALL)


class CallReader:
    """Collects the calls of one reply, with a note for each repair."""

    def __init__(self, log: Log, notes: list[Note]) -> None:
        self.log, self.notes = log, notes
        self.specs = {spec.name: spec for spec in log.settings.tools}
        self.calls: list[Call] = []
        self.ids: set[str] = set()

    def add_native(self, written: Json, cut_off: bool) -> None:
        """A function call, whose arguments are JSON in a string."""
        name, text = self._name(written["name"]), written["arguments"]
        echo = {key: written[key] for key in written.keys() - {"id", "name", "arguments"}}
        if not self._is_free(written["id"]):
            self.notes.append(Note(Repair.NEW_ID))
        try:
            if cut_off:  # even if it parses, more arguments may have been on their way
                raise ValueError("the reply reached the length limit")
            for arguments in self._argument_sets(text, self.specs.get(name)):
                self.calls.append(Call(self._id(written["id"]), name, arguments, echo=echo))
        except ValueError as error:
            self._add_unreadable(written["id"], name, text, error, echo)

    def add_step(self, written_name: str, given: Any) -> None:
        """A TOOL step, whose input should be an object but is often the bare value."""
        name = self._name(written_name)
        try:
            self.calls.append(Call(self._id(""), name, self._input(given, self.specs.get(name))))
        except ValueError as error:
            self._add_unreadable("", name, str(given), error, {})

    def _argument_sets(self, text: str, spec: ToolSpec | None) -> list[Json]:
        with suppress(ValueError):
            if isinstance(inner := parse_json(text), str):  # encoded twice
                self.notes.append(Note(Repair.ARGUMENT_FORM))
                text = inner
        if text.strip() in ("", "null"):
            return [{}]
        try:
            return [_as_object(parse_json(text))]
        except ValueError:
            found = find_json(text)
            if not (spec and found.values) or found.broken or found.prose not in ("", "```json```"):
                raise
            # An empty object is a placeholder, and the same one again is a resend.
            sets = list({to_json(v): v for v in found.values if v != {}}.values()) or [{}]
            # The later objects came without a name: they are this tool's only if they fit it.
            if any(schema_error(_as_object(value), spec.parameters) for value in sets):
                raise
            self.notes.append(Note(Repair.TWO_IN_ONE if len(sets) > 1 else Repair.ARGUMENT_FORM))
            return sets

    def _input(self, given: Any, spec: ToolSpec | None) -> Json:
        if isinstance(given, dict):
            return given
        if given in (None, "") or spec is None:
            return {}
        self.notes.append(Note(Repair.ARGUMENT_FORM))
        if isinstance(given, str) and re.match(r"""\s*\{\s*["'}]""", given):
            return _as_object(parse_json(given))
        names = spec.parameters.get("required") or list(spec.parameters.get("properties", {}))
        if len(names) != 1:
            raise ValueError("input must be an object that names each argument")
        return {names[0]: given}

    def _add_unreadable(self, id: str, name: str, text: str, error: Exception, echo: Json) -> None:
        # The history gets `{}`: with the broken text in it, servers refuse every later request.
        problem = f"Not run: the arguments could not be read ({error}). You sent: {text[:300]}"
        self.calls.append(Call(self._id(id), name, {}, problem, echo))
        self.notes.append(Note(Repair.UNREADABLE, str(error)))

    def _name(self, written: str) -> str:
        if written in self.specs:
            return written
        if (marked := MARKED_NAME.fullmatch(written)) and (spec := self.specs.get(marked[1])):
            # Brackets must hold parameters: dropping the value in `get_time(Tokyo)` is a guess.
            listed = re.findall(r"(?:^|,) ?(\w+)", marked[2] or "")
            if set(listed) <= set(spec.parameters.get("properties", {})):
                self.notes.append(Note(Repair.NAME, written))
                return spec.name
        # Even an unknown name goes back in the history, where servers allow only these characters.
        safe = re.sub(r"[^\w-]", "_", written[:64], flags=re.ASCII)
        return safe if safe and safe not in self.specs else "unknown"

    def _is_free(self, id: str) -> bool:
        return bool(USABLE_ID.fullmatch(id)) and id not in self.log.call_ids and id not in self.ids

    def _id(self, id: str) -> str:
        number = len(self.log.call_ids) + len(self.calls)
        while not self._is_free(id):
            number += 1
            id = f"call{number:05}"
        self.ids.add(id)
        return id


def _as_object(value: Any) -> Json:
    if not isinstance(value, dict):
        raise ValueError("they are not a JSON object")
    return value
