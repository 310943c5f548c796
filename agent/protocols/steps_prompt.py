"""What the steps protocol tells the model: the rules, examples, and a schema for its reply."""

from agent.events import Json, Settings, ToolSpec
from agent.log import Log
from agent.protocols.parsing import to_json
from agent.protocols.request import assistant, user

RULES = """\
You answer in JSON steps:
{"step": "START" | "THINK" | "ANALYZE" | "OUTPUT", "content": "..."}
{"step": "TOOL", "tool_name": "...", "input": {...}}
START restates the task, THINK plans, TOOL calls a tool, ANALYZE weighs a result, and OUTPUT is \
the answer, in the user's language. After TOOL, stop: the result comes to you as OBSERVE. Never \
write OBSERVE yourself."""
SEVERAL_STEPS = 'Reply with {"steps": [...]}, ending at one TOOL or OUTPUT.'
ONE_STEP = "Reply with exactly one step."
GO_ON = "Next step."


def system(settings: Settings) -> str:
    tools = "\n".join(map(_describe, settings.tools)) or "(none)"
    return f"{RULES} {ONE_STEP if settings.one_step else SEVERAL_STEPS}\n\nTools:\n{tools}"


def examples(settings: Settings) -> list[Json]:
    think = {"step": "THINK", "content": "I know this without a tool."}
    output = {"step": "OUTPUT", "content": "A spider has eight legs."}
    steps = [output] if settings.one_step else [think, output]
    return [user("How many legs has a spider?"), assistant(reply(steps, settings.one_step))]


def reply(steps: list[Json], one_step: bool) -> str:
    """Steps, written as the model is asked to write them."""
    return to_json(steps[0] if one_step and len(steps) == 1 else {"steps": steps})


def observe(text: str) -> str:
    return to_json({"step": "OBSERVE", "content": text})


def schema(log: Log) -> Json:
    """A JSON Schema for the next reply, with one branch for each enabled tool."""
    settings = log.settings
    answer = settings.answer_schema or {"type": "string"}
    endings = [*map(_tool_step, settings.tools), _step("OUTPUT", content=answer)]
    if settings.one_step:
        thought = _thought_due(log)
        root = _thought(thought) if thought else {"type": "object", "anyOf": endings}
    else:
        steps = {"type": "array", "prefixItems": [_thought("THINK"), {"anyOf": endings}]}
        root = _object(steps=steps)
    # A $ref starts from the root, so the definitions of the schemas inside must move up there.
    for inner in (answer, *(tool.parameters for tool in settings.tools)):
        for key in inner.keys() & {"$defs", "definitions"}:
            root[key] = root.get(key, {}) | inner[key]
    return root


def _thought_due(log: Log) -> str | None:
    """The classic order: START, THINK, TOOL, then ANALYZE after each observation."""
    replies = [iteration.reply for iteration in log.turn.iterations if iteration.reply]
    if not replies:
        return "START"
    if replies[-1].calls:
        return "ANALYZE"
    return "THINK" if replies[-1].steps[-1].kind == "START" else None


def _describe(tool: ToolSpec) -> str:
    return f"- {tool.name}: {tool.description} Input: {to_json(tool.parameters)}"


def _thought(kind: str) -> Json:
    return _step(kind, content={"type": "string"})


def _tool_step(tool: ToolSpec) -> Json:
    return _step("TOOL", tool_name={"const": tool.name}, input=tool.parameters)


def _step(kind: str, **fields: Json) -> Json:
    return _object(step={"const": kind}, **fields)


def _object(**properties: Json) -> Json:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
