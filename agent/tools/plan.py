"""Planning. The tool keeps nothing: each call holds the whole checklist, and is in the log."""

from typing import Annotated

from pydantic import Field

from agent.tool import ToolError, make_tool
from agent.turn import Turn

MAX_STEPS = 30


def plan(steps: list[str], done: Annotated[int, Field(ge=0)] = 0) -> str:
    """Split a task into steps before you start. Call again after a step, to tick it off.

    Args:
        steps: All the steps, in order.
        done: How many of them are finished.
    """
    if not 0 < len(steps) <= MAX_STEPS or not all(step.strip() for step in steps):
        raise ToolError(f"A plan needs 1 to {MAX_STEPS} steps, and none may be empty.")
    if done >= len(steps):
        return "All steps are done. Give the answer."
    return f"Now do step {done + 1} of {len(steps)}: {steps[done]}"


def checklist(turn: Turn) -> list[tuple[str, bool]]:
    """The steps of a turn's current plan, each with whether it is done."""
    for iteration in reversed(turn.iterations):
        for call in reversed(iteration.calls):
            result = iteration.results.get(call.id)
            if call.name != "plan" or not result or not result.ok:
                continue
            try:  # an imported conversation can hold anything
                given = _TOOL.validate(iteration.arguments(call))
                plan(**given)
            except ToolError:
                continue
            return [(step, place < given["done"]) for place, step in enumerate(given["steps"])]
    return []


_TOOL = make_tool(plan)
