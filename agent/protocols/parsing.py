"""Reading what a model wrote: tolerant of what surrounds the JSON, never guessing inside it."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from agent.events import Json, Note, Raw
from agent.faults import Repair
from agent.keys import redact

MAX_DEPTH = 64
OPENING_TAG = re.compile(r"\s*<(think|thinking|thought|reasoning)>")
# Some chat templates write the opening tag themselves. One in mid-sentence is only quoted.
LONE_CLOSING_TAG = re.compile(r"""</think(ing)?>(?=\w|\s*[\n{])|(?<![ `'"])</think(ing)?>""")
JSON_START = re.compile(
    r"""\{\s*(["'}]|\w+\s*:)|\[\s*([\[{"\]]|(-?\d[\d.eE+-]*|true|false|null)\s*[,\]])"""
)


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning in think tags, and the rest."""
    if opening := OPENING_TAG.match(text):
        reasoning, _, rest = text[opening.end() :].partition(f"</{opening[1]}>")
        return reasoning.strip(), rest.strip()
    if "</think" in text and (closing := LONE_CLOSING_TAG.search(text)):
        before, found = text[: closing.start()], find_json(text)
        is_inside_json = found.values and "</think" not in found.prose + found.broken
        if "<think" not in before and before.count("`") % 2 == 0 and not is_inside_json:
            return before.strip(), text[closing.end() :].strip()
    return "", text.strip()


def reasoning_and_text(raw: Raw, notes: list[Note]) -> tuple[str, str]:
    tagged, text = split_reasoning(raw.text)
    if tagged:
        notes.append(Note(Repair.THINK_TAGS))
    return "\n\n".join(filter(None, [raw.reasoning, tagged])), text


@dataclass
class Found:
    values: list[Any]
    prose: str = ""  # the text around them
    broken: str = ""  # from where the JSON could not be read, to the end
    error: str = ""


def find_json(text: str) -> Found:
    """The JSON values in a text, in order, up to a broken one: what follows may rely on it."""
    values, prose, position = [], [], 0
    while start := JSON_START.search(text, position):
        prose.append(text[position : start.start()].strip(" \t\r\n,"))
        try:
            value, position = _DECODER.raw_decode(text, start.start())
            values.append(_clean(value))
        except (ValueError, RecursionError) as error:
            return Found(values, "".join(prose), text[start.start() :], str(error))
    return Found(values, "".join(prose) + text[position:].strip())


def parse_json(text: str) -> Any:
    """A text that is one JSON value and nothing else. Raises ValueError."""
    try:
        return _clean(_DECODER.decode(text))
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error


def to_json(value: Any) -> str:
    return _ENCODER.encode(value)


def schema_error(value: Any, schema: Json) -> str:
    """Why a value does not fit a JSON Schema, or nothing if it does."""
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    kind = jsonschema.validators.validator_for(schema)
    # With an empty registry, no $ref is ever fetched from the network.
    validator = kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)
    try:
        error = jsonschema.exceptions.best_match(validator.iter_errors(value))
    except (Unresolvable, RecursionError):
        return "a $ref in the schema leads nowhere, or in a circle"
    return f"{error.json_path}: {error.message[-500:]}" if error else ""


def _clean(value: Any, depth: int = 0) -> Any:
    """JSON escapes can spell things that text cannot hold, such as half an emoji."""
    if depth > MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    if isinstance(value, dict):
        return {redact(key): _clean(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_clean(inner, depth + 1) for inner in value]
    return redact(value) if isinstance(value, str) else value


def _no_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    result = dict(pairs)
    if any(result[key] != value for key, value in pairs):
        raise ValueError("a key is given twice, with different values")
    return result


def _finite(number: str) -> float:
    if not math.isfinite(float(number)):
        raise ValueError(f"{number} is not a JSON number")
    return float(number)


_ENCODER = json.JSONEncoder(ensure_ascii=False)
_DECODER = json.JSONDecoder(
    object_pairs_hook=_no_repeated_keys,
    parse_float=_finite,
    parse_constant=_finite,
    strict=False,  # a line break inside a string has only one meaning
)
