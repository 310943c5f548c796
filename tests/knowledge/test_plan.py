import pytest

from agent.events import Call, Question, Raw, Reply, Request, Result
from agent.log import Log
from agent.tool import ToolError
from agent.tools.plan import checklist, plan

STEPS = ["Get the weather", "Add the numbers"]


def turn_with(*calls):
    """A turn with one call in each iteration, from (arguments, whether it succeeded)."""
    log = Log([Question("Do two things")])
    for number, (arguments, ok) in enumerate(calls):
        log.add(Request("native", 0, (), {}))
        log.add(Reply(Raw(), calls=(Call(str(number), "plan", arguments),)))
        log.add(Result(str(number), "", ok))
    return log.turn


def test_the_result_names_the_next_step():
    assert plan(STEPS) == "Now do step 1 of 2: Get the weather"
    assert plan(STEPS, 1) == "Now do step 2 of 2: Add the numbers"
    assert plan(STEPS, 2).startswith("All steps are done")
    with pytest.raises(ToolError, match="1 to 30"):
        plan([])


def test_the_checklist_is_the_last_call_that_succeeded():
    assert checklist(turn_with()) == []
    turn = turn_with(
        ({"steps": STEPS}, True), ({"steps": STEPS, "done": "1"}, True), ({"steps": ["x"]}, False)
    )
    assert checklist(turn) == [(STEPS[0], True), (STEPS[1], False)]


@pytest.mark.parametrize(
    "junk",
    [
        {},
        [],
        None,
        {"steps": "a"},
        {"steps": [{}]},
        {"steps": ["a"] * 99},
        {"steps": ["a"], "done": -1},
    ],
)
def test_imported_junk_is_passed_over(junk):
    assert checklist(turn_with(({"steps": ["a"]}, True), (junk, True))) == [("a", False)]
