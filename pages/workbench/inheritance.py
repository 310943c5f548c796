"""Which choices a fork takes over from its run, so that only the user's edit changes."""

from agent.events import Copied, Json, Settings
from agent.log import Log
from agent.protocols.parsing import to_json
from pages.ui import choices, setup

KEPT = ("protocol", "one_step", "system_prompt", "sample_weather", "max_iterations", "failing_tool")


def in_the_sidebar(shelf: setup.Shelf) -> Json:
    enabled = shelf.enabled
    return {
        **{name: choices.get(name, getattr(Settings, name)) for name in KEPT},
        **{name: choices.get(name, "") for name in ("schema", "examples")},
        **{f"tool:{tool.name}": tool in enabled for tool in shelf.tools},
        **{f"description:{tool.name}": setup.description(tool) for tool in shelf.tools},
    }


def as_it_ran(log: Log, ran: Settings) -> Json:
    """Where the run differed from the sidebar."""
    if any(isinstance(event, Copied) and event.how == "import" for event in log.events):
        return {}  # a file from someone else switches no tool on
    shelf = setup.shelf()
    then = {name: getattr(ran, name) for name in KEPT} | _answer_format(ran)
    then |= {f"tool:{tool.name}": False for tool in shelf.tools}
    for spec in ran.tools:
        then |= {f"tool:{spec.name}": True, f"description:{spec.name}": spec.description}
    now = in_the_sidebar(shelf)
    return {name: value for name, value in then.items() if value != now.get(name, value)}


def _answer_format(ran: Settings) -> Json:
    """As it would be typed into the sidebar."""
    if ran.answer_schema is None:
        return {"schema": ""}
    examples = [{"question": question, "answer": answer} for question, answer in ran.examples]
    return {"schema": to_json(ran.answer_schema), "examples": to_json(examples) if examples else ""}
