"""The task benchmark's checker must fail wrong statements, not only missing figures."""

import pytest

from benchmarks.tasks.checker import fault
from benchmarks.tasks.run import BY_NAME


def call(name, observation, ok=True, **arguments):
    return {"name": name, "arguments": arguments, "observation": observation, "ok": ok}


@pytest.mark.parametrize(
    ("task", "answer", "right"),
    [
        ("compare-weather", "Seoul", True),
        ("compare-weather", "Osaka", False),
        ("compare-weather", "Seoul (3 °C) is colder than Osaka (15 °C).", True),
        ("compare-weather", "Osaka is warmer than Seoul, so Seoul is colder.", True),
        ("compare-weather", "Osaka is 15 °C and Seoul is 3 °C, so Seoul is colder.", True),
        ("compare-weather", "Osaka (15 °C) is colder than Seoul (3 °C).", False),
        ("compare-weather", "Osaka (15.0 °C) is colder than Seoul.", False),
        ("compare-weather", "Of Osaka and Seoul, the colder city is Osaka.", False),
        ("compare-weather", "Seoul is colder. The sum is 13.", False),
        ("compare-zh", "深圳比上海更热。", True),
        ("compare-zh", "上海比深圳更热。", False),
        ("one-sum", "632,272", True),
        ("one-sum", "6322720", False),
        ("if-false", "It is not below 20 degrees.", True),
        ("if-false", "It is not below 20 degrees. 64 * 19 = 1216.", False),
        ("error-cancel", "It had not arrived, and has been cancelled.", False),
        ("if-no-tickets", "I have no tool that checks ticket prices.", False),
        ("none-hello", None, False),
    ],
)
def test_an_answer_is_judged_by_what_it_states(task, answer, right):
    calls = [call("any", "15 3 632272 1216")] if answer else []
    assert (not fault(BY_NAME[task], answer, calls)) == right


def test_an_action_must_be_taken_once_and_only_when_asked():
    cancel = call("cancel_order", "Cancelled.", order_id="B52")
    verdicts = [fault(BY_NAME["if-cancel"], "Cancelled.", [cancel] * n) for n in range(3)]
    assert [not verdict for verdict in verdicts] == [False, True, False]
    assert fault(BY_NAME["if-no-email"], "No meetings.", [call("send_email", "Sent.")])
