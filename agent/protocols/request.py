"""The parts of a request that both protocols share."""

from agent.events import Call, Json, Settings
from agent.log import Log
from agent.models.errors import MESSAGE_EXTRAS
from agent.models.providers import preset
from agent.protocols.parsing import to_json


def user(content: str) -> Json:
    return {"role": "user", "content": content}


def assistant(content: str) -> Json:
    return {"role": "assistant", "content": content}


def tool_call(call: Call) -> Json:
    """A call as the API writes it, where the arguments are JSON in a string."""
    function = {"name": call.name, "arguments": to_json(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


def body(log: Log, system: list[str], messages: list[Json], options: Json) -> Json:
    """A request that the strictest servers take: one system message, first, and no empty keys."""
    opening = {"role": "system", "content": "\n\n".join(filter(None, system))}
    options = preset(log.settings.provider).options | options
    if unwanted := log.refused.intersection(MESSAGE_EXTRAS):
        messages = [{key: m[key] for key in m if key not in unwanted} for m in messages]
    return {
        "model": log.settings.model,
        "messages": _merge_user_messages([opening, *messages, *_correction(log)]),
        "stream": True,
        # `tools` is never dropped in silence: `auto` changes protocol instead.
        **{key: value for key, value in options.items() if key not in log.refused - {"tools"}},
    }


def response_format(settings: Settings, name: str, schema: Json) -> Json:
    if preset(settings.provider).json_mode == "json_schema":
        wanted = {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}
        return {"response_format": wanted}
    if schema.get("type", "object") == "object":
        return {"response_format": {"type": "json_object"}}
    return {}


def _correction(log: Log) -> list[Json]:
    """What was wrong with the last attempt. It leaves the request once a good reply has come."""
    iteration = log.turn.unanswered_request
    for retry in reversed(iteration.retries if iteration else []):
        if retry.correction:
            return [user(retry.correction)]
        if retry.refused == "tools":  # what came before was about the other protocol
            break
    return []


def _merge_user_messages(messages: list[Json]) -> list[Json]:
    """Some chat templates refuse two user messages in a row."""
    merged = messages[:1]
    for message in messages[1:]:
        if message["role"] == merged[-1]["role"] == "user":
            merged[-1] = user(f"{merged[-1]['content']}\n\n{message['content']}")
        else:
            merged.append(message)
    return merged
