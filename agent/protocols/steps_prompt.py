"""What the steps protocol tells the model: the rules, the tools, and reminders."""

import json
import re

from agent.events import Json, Settings, ToolSpec
from agent.protocols.steps_examples import EXAMPLES, step

RULES = """\
You answer in JSON steps. START restates the task, and THINK plans. ANALYZE says what was asked, \
what the results gave, and what no result has shown yet. TOOL calls a tool. Then stop: \
its result comes to you as OBSERVE, which you never write yourself. OUTPUT is the final answer, in \
the user's language. The user reads nothing else, so it gives what each result showed, then the \
conclusion."""
SEVERAL_STEPS = (
    "Each reply is one line of JSON, without line breaks: one thought, then TOOL or OUTPUT."
)
ONE_STEP = "Each reply is exactly one step."
ADVICE = """\
Call a tool about one thing at a time, and again for the next thing. Copy names into its input \
exactly as the user wrote them. Never guess what a tool can tell you. If a tool fails, tell the \
user."""
DECIDE = """\
Unless the message is small talk, begin THINK with the tool that comes closest to the first step \
of the task. Look things up before you calculate or act, and look up facts about the user too. \
Then say whether that tool is made for this."""
GO_ON = "Next step."
MOST_TOOLS_RECALLED = 20
HAN, KANA = re.compile(r"[\u4e00-\u9fff]"), re.compile(r"[\u3040-\u30ff]")


def system(settings: Settings) -> str:
    """The examples go here: as earlier turns of the chat, they leak into a small model's answers.

    The tools come late, so that a server's prompt cache keeps the rest when they change.
    """
    pace = ONE_STEP if settings.one_step else SEVERAL_STEPS
    examples = [_example(task, steps, settings.one_step) for task, steps in EXAMPLES.items()]
    tools = "\n".join(map(_describe, settings.tools)) or "(none)"
    parts = [f"{RULES} {pace}", "Examples, with made-up tools:", *examples, ADVICE]
    return "\n\n".join([*parts, f"Your tools:\n{tools}", DECIDE])


def reply(steps: list[Json], one_step: bool) -> str:
    """Steps, written as the model is asked to write them."""
    return _compact(steps[0] if one_step and len(steps) == 1 else {"steps": steps})


def observe(text: str, question: str, settings: Settings) -> str:
    """A result, with reminders: a small model soon forgets its tools, and the user's language.

    The task is not repeated. That makes the model answer early, and invent what it lacks.
    """
    observation = step("OBSERVE", text)
    if len(settings.tools) <= MOST_TOOLS_RECALLED:
        observation["tools"] = [tool.name for tool in settings.tools]
    if is_chinese(question):
        observation["output_language"] = "Chinese"
    return _compact(observation)


def is_chinese(text: str) -> bool:
    return len(HAN.findall(text)) > len(text.split()) and not KANA.search(text)


def _example(task: str, steps: list[Json], one_step: bool) -> str:
    if one_step:
        lines = [_compact(one) for one in (step("START", task), *steps)]
    else:  # a thought and its action share a line, and OBSERVE has its own
        lines = []
        for n in range(0, len(steps), 3):
            lines += [reply(steps[n : n + 2], one_step), *map(_compact, steps[n + 2 : n + 3])]
    return "\n".join([f"Task: {task}", *lines])


def _describe(tool: ToolSpec) -> str:
    needed = {k: v for k, v in tool.parameters.items() if k not in ("type", "additionalProperties")}
    return f"- {tool.name}: {tool.description} Input: {_compact(needed)}"


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))  # a fifth fewer tokens
