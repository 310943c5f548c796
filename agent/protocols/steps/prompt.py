"""What the steps protocol tells the model: the rules, the tools, and reminders."""

from agent.events import Json, Settings, ToolSpec
from agent.protocols.steps.dead_ends import Results, is_dead_end, tools_on_offer
from agent.protocols.steps.examples import EXAMPLES
from agent.protocols.steps.wording import is_chinese
from agent.protocols.steps.writing import as_reply, compact, step
from agent.text import short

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
NO_TOOLS = 'Begin THINK with "I have no tools", and answer from what you know.'
GO_ON = "Next step."
MOST_TOOLS_RECALLED = 20


def system(settings: Settings) -> str:
    """The examples go here: as earlier turns of the chat, they leak into a small model's answers.

    The tools come late, so that a server's prompt cache keeps the rest when they change.
    """
    pace = ONE_STEP if settings.one_step else SEVERAL_STEPS
    examples = [_example(task, steps, settings.one_step) for task, steps in EXAMPLES.items()]
    tools = "\n".join(sorted(map(_describe, settings.tools)))  # the order sways a small model
    parts = [f"{RULES} {pace}", "Examples, with made-up tools:", *examples, ADVICE]
    ending = [f"Your tools:\n{tools}", DECIDE] if tools else [NO_TOOLS]
    return "\n\n".join(parts + ending)


def observe(results: Results, question: str, settings: Settings) -> str:
    """The last result, with reminders: a small model soon forgets its tools and the language.

    A reminder of the task would make the model answer early, and invent what it lacks.
    """
    _, result = results[-1]
    observation = step("OBSERVE", result.text)
    if len(settings.tools) <= MOST_TOOLS_RECALLED:
        observation |= _tools_recalled(results, settings)
    if is_chinese(question):
        observation["output_language"] = "Chinese"
    return compact(observation)


def _tools_recalled(results: Results, settings: Settings) -> Json:
    """Their names. At a dead end, what the other ones are for."""
    tools, (call, _) = tools_on_offer(results, settings), results[-1]
    others = [tool for tool in tools if tool.name != call.name]
    if others and is_dead_end(results):
        return {"other_tools": {tool.name: short(tool.description, 100) for tool in others}}
    return {"tools": [tool.name for tool in tools]}


def _example(task: str, steps: list[Json], one_step: bool) -> str:
    if one_step:
        lines = [compact(one) for one in (step("START", task), *steps)]
    else:  # a thought and its action share a line, and OBSERVE has its own
        lines = []
        for n in range(0, len(steps), 3):
            lines += [as_reply(steps[n : n + 2], one_step), *map(compact, steps[n + 2 : n + 3])]
    return "\n".join([f"Task: {task}", *lines])


def _describe(tool: ToolSpec) -> str:
    needed = {k: v for k, v in tool.parameters.items() if k not in ("type", "additionalProperties")}
    return f"- {tool.name}: {tool.description} Input: {compact(needed)}"
