"""Answers that fit a user's JSON Schema, under either protocol.

Three safeguards: the prompt asks, `response_format` enforces, and the parser checks.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from agent.events import Json, Note, Raw, Reply, Settings
from agent.faults import Fault, Problem, Repair
from agent.log import Log
from agent.models.providers import preset
from agent.protocol import Protocol
from agent.protocols.parsing import find_json, parse_json, schema_error, to_json
from agent.protocols.request import response_format
from agent.turn import Iteration

FENCED = re.compile(r"```\w*\n(.*?)```", re.DOTALL)


def instructions(settings: Settings) -> str:
    """Safeguard 1."""
    if settings.answer_schema is None:
        return ""
    lines = [
        f"Your final answer is only JSON that fits this schema: {to_json(settings.answer_schema)}"
    ]
    lines += [
        f"Question: {asked}\nAnswer: {to_json(wanted)}" for asked, wanted in settings.examples
    ]
    return "\n\n".join(lines)


def native_format(log: Log) -> Json:
    """Safeguard 2. Where it would block tool calls, it waits until an answer has gone wrong."""
    settings = log.settings
    if settings.answer_schema is None or "response_format" in log.refused:
        return {}
    if settings.tools and not preset(settings.provider).json_with_tools and not _was_corrected(log):
        return {}
    return response_format(settings, "answer", settings.answer_schema)


def checked(protocol: Protocol) -> Protocol:
    """Safeguard 3: the same protocol, except that an answer must validate."""

    def read(raw: Raw, log: Log) -> Reply:
        reply = protocol.read(raw, log)
        if reply.answer is None:
            return reply
        schema = log.settings.answer_schema or {}
        try:
            if any(note.text == Repair.CUT_ANSWER for note in reply.notes):
                raise ValueError("it reached the length limit")
            value, was_bare = _find_answer(reply.answer, schema)
        except ValueError as error:
            correction = (
                f"You answered: {reply.answer[:2000]}\nThat does not fit the schema: {error}\n"
                "Answer again, as JSON that fits it."
            )
            raise Fault(Problem.BAD_ANSWER, str(error), raw, correction) from error
        note = Note(_safeguard(log, was_bare))
        return replace(reply, answer=to_json(value), notes=(*reply.notes, note))

    return replace(protocol, read=read)


def as_written(iteration: Iteration) -> Any:
    """An iteration's answer for the history: JSON if that was asked for, not JSON in a string."""
    answer = iteration.reply.answer if iteration.reply else None
    if answer and iteration.settings.answer_schema is not None:
        with suppress(ValueError):
            return parse_json(answer)
    return answer


def empty_reply(raw: Raw, log: Log) -> Fault:
    """Some servers go silent in JSON mode, so the next try does without it."""
    refused = "response_format" if "response_format" in log.last_body else ""
    return Fault(Problem.EMPTY, "", raw, "Your reply was empty. Please reply.", refused)


def _find_answer(text: str, schema: Json) -> tuple[Any, bool]:
    """The one value in the text that fits, and whether it stood alone."""
    if schema.get("type") == "string" and not text.startswith(('"', "{", "[", "`")):
        text = to_json(text)  # plain text, even 42, is just what this schema wants
    try:
        values, was_bare = [parse_json(text)], True
    except ValueError:
        values, was_bare = _values_in_prose(text), False
    values = list({to_json(value): value for value in values}.values())
    errors = [schema_error(value, schema) for value in values]
    fitting = [value for value, problem in zip(values, errors, strict=True) if not problem]
    if not fitting:
        raise ValueError(errors[-1])
    if any(value != fitting[0] for value in fitting):
        raise ValueError("it holds several different answers")
    return fitting[0], was_bare


def _values_in_prose(text: str) -> list[Any]:
    """What is in code fences, which may be a lone number; or else any objects and lists."""
    with suppress(ValueError):
        if fenced := [parse_json(block) for block in FENCED.findall(text)]:
            return fenced
    found = find_json(text)
    if found.broken:
        raise ValueError(f"it is not valid JSON ({found.error})")
    return found.values or [text]  # a bare word may be one of an enum's


def _was_corrected(log: Log) -> bool:
    retries = iteration.retries if (iteration := log.turn.unanswered_request) else []
    return any(retry.note.text == Problem.BAD_ANSWER.cause for retry in retries)


def _safeguard(log: Log, was_bare: bool) -> Repair:
    if _was_corrected(log):
        return Repair.BY_RETRY
    if not was_bare:
        return Repair.BY_PARSER
    return Repair.BY_FORMAT if "response_format" in log.last_body else Repair.BY_PROMPT
