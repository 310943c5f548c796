"""Reading a question for its language and its conditions."""

import pytest

from agent.attachments import with_files
from agent.protocols.steps.wording import has_condition, is_chinese


@pytest.mark.parametrize(
    "question",
    [
        "If it rains, mail Ann",
        "What is the weather and if it rains mail Ann",
        "Go unless it rains",
        "要是下雨就取消",
        "体重要是超过 12 公斤，就约体检",
        "若低于 5 度就算",
    ],
)
def test_a_condition_is_noticed(question):
    assert has_condition(question)


@pytest.mark.parametrize(
    "question",
    [
        "What is a motif?",
        "What happens if I heat ice?",
        "Summarise the document provided",
        "Tell me the time, if you can",
        "主要是想知道若干城市的天气",
        "Proofread this: " + "It is as if nothing had happened. " * 30,
        with_files("Summarise it", ["what-if.pdf"]),
    ],
)
def test_other_words_are_no_condition(question):
    assert not has_condition(question)


def test_the_names_of_files_do_not_change_the_language():
    assert is_chinese(with_files("总结一下", ["Q3 sales report of the year.pdf"]))
    assert not is_chinese(with_files("What is the total?", ["年度财务报告汇总.pdf"]))
