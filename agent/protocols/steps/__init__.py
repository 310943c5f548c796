"""For models without function calling: the prompt teaches JSON steps, and we parse them.

This file is the protocol. The others beside it are what it takes to keep a small model right.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from agent.events import Json, Note, Raw, Reply, Step
from agent.faults import Fault, Problem, Repair
from agent.keys import redact
from agent.log import Draft, Log
from agent.protocols import structured
from agent.protocols.calls import CallReader
from agent.protocols.parsing import find_json, reasoning_and_text, split_reasoning, to_json
from agent.protocols.request import assistant, body, response_format, user
from agent.protocols.steps import prompt, schema, writing
from agent.turn import Turn

THOUGHTS = ("START", "THINK", "ANALYZE")
INPUT_KEYS = ("input", "arguments", "parameters", "args", "tool_input")


def write(log: Log) -> Json:
    settings = log.settings
    messages: list[Json] = []
    for turn in log.turns[log.first_turn : -1]:
        messages += turn.once(_messages, settings.one_step)
    messages += _messages(log.turn, settings.one_step)
    system = [settings.system_prompt, prompt.system(settings)]
    options = response_format(settings, "steps", schema.next_reply(log))
    return body(log, [*system, structured.instructions(settings)], messages, options)


def read(raw: Raw, log: Log) -> Reply:
    notes: list[Note] = []
    reasoning, text = reasoning_and_text(raw, notes)
    if not text and not raw.calls:
        raise structured.empty_reply(raw, log)
    found = find_json(text)
    written = list(_steps_in(found.values))
    steps = _up_to_first_action(written)[: 1 if log.settings.one_step else None]
    if not steps or (found.broken and steps[-1]["step"] in THOUGHTS):
        raise _bad_step(raw, found.error or "No valid step was found.")
    if len(steps) < len(written):
        notes.append(Note(Repair.EXTRA_STEPS))
    if found.prose:
        notes.append(Note(Repair.PROSE))

    last, reader, answer = steps[-1], CallReader(log, notes), None
    if last["step"] == "TOOL":
        reader.add_step(*_name_and_input(last))
    elif last["step"] == "OUTPUT" and not (answer := _content(last)):
        raise _bad_step(raw, "The OUTPUT step has no content.")
    thoughts, calls = tuple(_thoughts(steps)), tuple(reader.calls)
    return Reply(raw, reasoning, steps=thoughts, calls=calls, answer=answer, notes=tuple(notes))


def preview(draft: Draft) -> Draft:
    """The thoughts so far, and as much of OUTPUT as has been written."""
    tagged, text = split_reasoning(redact(draft.text))
    found = find_json(text)
    with suppress(ValueError):
        found.values.append(from_json(found.broken, allow_partial="trailing-strings"))
    steps = _up_to_first_action(list(_steps_in(found.values)))
    answer = _content(steps[-1]) if steps and steps[-1]["step"] == "OUTPUT" else ""
    thoughts = [redact(draft.reasoning) + tagged, *(step.content for step in _thoughts(steps))]
    return Draft(answer, "\n".join(filter(None, thoughts)))


def _steps_in(value: Any) -> Iterator[Json]:
    """Steps may stand side by side, in a list, or inside another object."""
    if isinstance(value, dict) and isinstance(value.get("step"), str):
        yield value | {"step": value["step"].strip().upper()}
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _steps_in(inner)


def _up_to_first_action(steps: list[Json]) -> list[Json]:
    """A reply ends at TOOL or OUTPUT. An OBSERVE of the model's own would be made up."""
    for count, step in enumerate(steps):
        if step["step"] in ("TOOL", "OUTPUT"):
            return steps[: count + 1]
        if step["step"] not in THOUGHTS:
            return steps[:count]
    return steps


def _name_and_input(step: Json) -> tuple[str, Any]:
    """Models use several names for the two fields of a TOOL step."""
    name = step.get("tool_name") or step.get("tool") or step.get("name") or ""
    return str(name), next((step[key] for key in INPUT_KEYS if key in step), None)


def _thoughts(steps: list[Json]) -> Iterator[Step]:
    for step in steps:
        if step["step"] in THOUGHTS:
            yield Step(step["step"], _content(step))
        elif step.get("thought"):
            yield Step("THINK", str(step["thought"]))


def _content(step: Json) -> str:
    content = step.get("content")
    return (content or "").strip() if isinstance(content, str | None) else to_json(content)


def _bad_step(raw: Raw, error: str) -> Fault:
    error = "It reached the length limit." if raw.finish == "length" else error
    correction = f"Your last reply could not be used. {error} Reply with complete JSON steps only."
    return Fault(Problem.BAD_STEP, error, raw, correction)


def _messages(turn: Turn, one_step: bool) -> list[Json]:
    """Steps are written out afresh, so nothing that the parser dropped reaches the model again."""
    messages, results = [user(turn.question.text)], []
    for iteration in turn.iterations:
        if not (reply := iteration.reply):
            continue
        steps = [writing.step(s.kind, s.content) for s in reply.steps]
        for call in reply.calls:
            steps.append(writing.tool_step(call.name, call.arguments))
            results.append((call, iteration.results[call.id]))
            observation = prompt.observe(results, turn.question.text, iteration.settings)
            messages += [_said(steps, one_step), user(observation)]
            steps = []
        if reply.answer is not None:
            steps.append(writing.step("OUTPUT", structured.as_written(iteration)))
            messages.append(_said(steps, one_step))
        elif steps:  # a request must not end on the assistant's message
            messages += [_said(steps, one_step), user(prompt.GO_ON)]
    return messages


def _said(steps: list[Json], one_step: bool) -> Json:
    return assistant(writing.as_reply(steps, one_step))
