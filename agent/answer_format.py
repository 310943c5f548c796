"""Checking the JSON Schema, and the example pairs, that a user gives for structured answers."""

from collections.abc import Iterator
from typing import Any

from agent.events import Json
from agent.protocols.parsing import parse_json, schema_error


def parse_schema(text: str) -> Json:
    return checked_schema(_parse(text, "The schema"))


def checked_schema(schema: Any) -> Json:
    import jsonschema

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise ValueError("The schema must be a JSON object, and its $schema a URL.")
    kind = jsonschema.validators.validator_for(schema)
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValueError(
            f"The schema is not valid at {error.json_path}: {error.message}"
        ) from error
    # A sample answer, or a request's whole response_format, would let any answer through.
    if schema.keys() - {"$schema", "title", "description"} and not schema.keys() & kind.VALIDATORS:
        raise ValueError('The schema has no rule in it, such as "type" or "properties".')
    _check_references(schema)
    return schema


def parse_examples(text: str, schema: Json) -> tuple[tuple[str, Any], ...]:
    """Read `[{"question": ..., "answer": ...}]`. A wrong example would teach a wrong answer."""
    examples = _parse(text, "The list of examples") if text.strip() else []
    try:
        pairs = tuple((str(example["question"]), example["answer"]) for example in examples)
    except (TypeError, KeyError) as error:
        raise ValueError('Write the examples as [{"question": ..., "answer": ...}].') from error
    for number, (_, answer) in enumerate(pairs, 1):
        if problem := schema_error(answer, schema):
            raise ValueError(f"Example {number} does not fit the schema: {problem}")
    return pairs


def _parse(text: str, what: str) -> Any:
    try:
        return parse_json(text.strip())
    except ValueError as error:
        raise ValueError(f"{what} is not valid JSON: {error}.") from error


def _check_references(schema: Json) -> None:
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(schema))
    for reference in _references(schema):
        try:
            resolver.lookup(reference)
        except (Unresolvable, ValueError, TypeError) as error:
            raise ValueError(
                f"The schema refers to {reference}. Put that part in the schema itself."
            ) from error


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("$ref"), str):
        yield value["$ref"]
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _references(inner)
