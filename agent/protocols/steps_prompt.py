"""What the steps protocol tells the model: the rules, examples, and a schema for its reply."""

import json
import re

from agent.events import Json, Settings, ToolSpec
from agent.log import Log
from agent.models.builtin import DEFAULT_MODEL
from agent.turn import Turn

RULES = """\
You answer in JSON steps. START restates the task, THINK plans, and ANALYZE weighs the last \
result, each in one short sentence. TOOL calls a tool. Then stop: its result comes to you as \
OBSERVE, which you never write yourself. OUTPUT is the final answer, in the user's language."""
ADVICE = """\
Use a tool for what it is made for, and never guess its result. If a tool fails, tell the user. Do \
every part of the task. But if the task says "if", and the condition is false, do not do the rest: \
answer."""
NO_TOOL = """\
If none of these tools is made for the message, such as a greeting or general knowledge, say so in \
THINK, and answer by yourself in OUTPUT."""
SEVERAL_STEPS = (
    "Each reply is one line of JSON, without line breaks: one thought, then TOOL or OUTPUT."
)
ONE_STEP = "Each reply is exactly one step."
GO_ON = "Next step."
LONGEST_REMINDER = 300  # characters
HAN, KANA = re.compile(r"[\u4e00-\u9fff]"), re.compile(r"[\u3040-\u30ff]")

# These go in the system prompt: as earlier turns of the chat, they leak into a small model's
# answers. Their tool is made up, so that they favour none of the real ones.
EXAMPLES: dict[str, list[Json]] = {
    'To call a tool, as for "Is train 8 late?"': [
        {"step": "THINK", "content": "I need the delay of train 8. The tool train_delay gives it."},
        {"step": "TOOL", "tool_name": "train_delay", "input": {"train": 8}},
    ],
    'To answer, after OBSERVE says "45 minutes"': [
        {"step": "ANALYZE", "content": "The delay is 45 minutes."},
        {"step": "OUTPUT", "content": "Train 8 is 45 minutes late."},
    ],
}
# The built-in model follows a worked example too closely, and stops after one call. It does
# better with blanks, which a weaker model would copy into its answers.
BLANK_EXAMPLES: dict[str, list[Json]] = {
    "To call a tool": [
        {"step": "THINK", "content": "<what you need, and which tool gives it>"},
        {"step": "TOOL", "tool_name": "<name>", "input": {"<parameter>": "<value>"}},
    ],
    "To answer": [
        {"step": "ANALYZE", "content": "<what you know now>"},
        {"step": "OUTPUT", "content": "<the answer, as a sentence>"},
    ],
}


def system(settings: Settings) -> str:
    """The tools come late, so that a server's prompt cache keeps the rest when they change."""
    one_step = settings.one_step
    shown = BLANK_EXAMPLES if settings.model == DEFAULT_MODEL else EXAMPLES
    examples = "\n".join(
        f"{purpose}: {reply(steps[-1:] if one_step else steps, one_step)}"
        for purpose, steps in shown.items()
    )
    tools = "\n".join(map(_describe, settings.tools)) or "(none)"
    pace = ONE_STEP if one_step else SEVERAL_STEPS
    return f"{RULES} {pace}\n{examples}\n\n{ADVICE}\n\nTools:\n{tools}\n\n{NO_TOOL}"


def reply(steps: list[Json], one_step: bool) -> str:
    """Steps, written as the model is asked to write them."""
    return _compact(steps[0] if one_step and len(steps) == 1 else {"steps": steps})


def observe(text: str, question: str) -> str:
    """A result, with a reminder: a small model soon forgets the task, or the user's language."""
    step = {"step": "OBSERVE", "content": text}
    if len(HAN.findall(question)) > len(question.split()) and not KANA.search(question):
        step["output_language"] = "Chinese"  # it thinks in English, and the task would distract it
    elif len(question) <= LONGEST_REMINDER:
        step["task"] = question
    return _compact(step)


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))  # a fifth fewer tokens


def schema(log: Log) -> Json:
    """A JSON Schema for the next reply, with one branch for each enabled tool."""
    settings = log.settings
    answer = settings.answer_schema or {"type": "string"}
    tools = [tool for tool in settings.tools if tool.name != _just_repeated(log.turn)]
    endings = [*map(_tool_step, tools), _step("OUTPUT", content=answer)]
    if settings.one_step:
        thought = _thought_due(log)
        root = _thought(thought) if thought else {"type": "object", "anyOf": endings}
    else:
        first = _thought("ANALYZE" if log.turn.results else "THINK")
        steps = {"type": "array", "prefixItems": [first, {"anyOf": endings}]}
        root = _object(steps=steps)
    # A $ref starts from the root, so the definitions of the schemas inside must move up there.
    for inner in (answer, *(tool.parameters for tool in settings.tools)):
        for key in inner.keys() & {"$defs", "definitions"}:
            root[key] = root.get(key, {}) | inner[key]
    return root


def _just_repeated(turn: Turn) -> str | None:
    """The tool whose last call brought nothing new. Leaving it out once breaks a circle."""
    seen = [(call.name, call.arguments, result.text) for call, result in turn.results if result.ok]
    is_repeat = seen and turn.results[-1][1].ok and seen[-1] in seen[:-1]
    return seen[-1][0] if is_repeat else None


def _thought_due(log: Log) -> str | None:
    """The classic order: START, THINK, TOOL, then ANALYZE after each observation."""
    replies = [iteration.reply for iteration in log.turn.iterations if iteration.reply]
    if not replies:
        return "START"
    if replies[-1].calls:
        return "ANALYZE"
    return "THINK" if replies[-1].steps[-1].kind == "START" else None


def _describe(tool: ToolSpec) -> str:
    needed = {k: v for k, v in tool.parameters.items() if k not in ("type", "additionalProperties")}
    return f"- {tool.name}: {tool.description} Input: {_compact(needed)}"


def _thought(kind: str) -> Json:
    return _step(kind, content={"type": "string"})


def _tool_step(tool: ToolSpec) -> Json:
    return _step("TOOL", tool_name={"const": tool.name}, input=tool.parameters)


def _step(kind: str, **fields: Json) -> Json:
    return _object(step={"const": kind}, **fields)


def _object(**properties: Json) -> Json:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
