"""A tool that an MCP server lists, as one of our own."""

import hashlib
import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from agent.events import Json
from agent.tool import Tool, ToolError

if TYPE_CHECKING:
    from mcp import types

CALL_SECONDS = 60.0


def adapt(
    server: str, listed: "types.Tool", call: Callable[[str, Json], "types.CallToolResult"]
) -> Tool:
    def call_server(**arguments: object) -> str:
        """The tool's code is in the MCP server. This passes the arguments on."""
        result = call(listed.name, arguments)
        if result.is_error:
            raise ToolError(_text(result))
        return _text(result)

    # Some providers refuse a schema that has `$schema`, or that lacks `properties`.
    schema = {"type": "object", "properties": {}} | listed.input_schema
    return Tool(
        name=tool_name(server, listed.name),
        description=" ".join((listed.description or listed.name).split()),
        parameters={key: value for key, value in schema.items() if key != "$schema"},
        function=call_server,
        validate=lambda arguments: _validate(schema, arguments),
        needs_approval=lambda arguments: True,
        timeout=CALL_SECONDS + 5,
        group=server,
    )


def tool_name(server: str, tool: str) -> str:
    """A name that providers accept, and that always means this one tool of this one server.

    It cannot depend on which servers are up, or a saved approval could reach another tool.
    """
    name = f"{server}__{tool}"
    if re.fullmatch(r"[A-Za-z][\w-]{,63}", name, re.ASCII) and name.find("__") == len(server):
        return name
    digest = hashlib.sha256(json.dumps([server, tool]).encode()).hexdigest()[:8]
    return f"mcp_{re.sub(r'[^A-Za-z0-9]+', '_', name).strip('_')[:50]}_{digest}"


def _validate(schema: Json, arguments: Json) -> Json:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    kind = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    try:
        kind.check_schema(schema)
        # With an empty registry, a $ref to a URL fails instead of being fetched.
        errors = list(kind(schema, registry=Registry()).iter_errors(arguments))
    except (jsonschema.SchemaError, Unresolvable, RecursionError) as error:
        raise ToolError("This tool's schema is invalid, or refers to another document.") from error
    if errors:
        problems = [f"{'.'.join(map(str, e.path))}: {e.message}".lstrip(": ") for e in errors[:5]]
        raise ToolError(f"Bad arguments. {'; '.join(problems)}.")
    return arguments


def _text(result: "types.CallToolResult") -> str:
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(_part_text, result.content)) or "The tool returned nothing."


def _part_text(part: "types.ContentBlock") -> str:
    if part.type == "text":
        return part.text
    if part.type == "resource_link":
        return f"{part.name}: {part.uri}"
    if part.type == "resource" and hasattr(part.resource, "text"):
        return str(part.resource.text)
    return f"[{part.type} left out: only text is passed on]"
