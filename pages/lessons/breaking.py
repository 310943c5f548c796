"""Break it: five mistakes, each with its fix, and a tool that fails."""

from dataclasses import replace

from agent import toolbox
from agent.lessons import bench, mistakes, tools
from agent.tool import make_tool
from pages.lessons import findings
from pages.lessons.basics import CALCULATOR
from pages.lessons.lesson import Lesson, Mistake, Trial
from pages.ui.words import t

COUNTER = make_tool(tools.count_letter)
JOB = make_tool(tools.check_job)
SPARE = make_tool(tools.multiply)
VAGUE, CLEAR = (replace(make_tool(f), name="lookup") for f in (tools.vague, tools.clear))


def five_mistakes() -> list[Mistake]:
    return [_no_call(), _no_loads(), _no_limit(), _no_str(), _vague()]


def _no_call() -> Mistake:
    return Mistake(
        t("A result without its call"),
        t(
            "The model's reply, with its call, must go into the messages before the result. "
            "Leave it out, and the result answers a call that is not there. A strict server "
            "refuses the request; a lenient one lets it pass."
        ),
        *_counting("no-call", mistakes.no_call),
    )


def _no_loads() -> Mistake:
    return Mistake(
        t("Arguments used as a dict"),
        t(
            "A call's arguments look like a dict, but they arrive as a string of JSON. "
            "Parse them first, with `json.loads`."
        ),
        *_counting("no-loads", mistakes.no_loads),
    )


def _no_limit() -> Mistake:
    question = t("Check the job again and again. Do not answer until it has finished.")
    wrong = Trial("no-limit", question, (JOB,), {}, mistakes.no_limit, findings.growth)
    return Mistake(
        t("No iteration limit"),
        t(
            "Here the tool always says that the job is not finished. With `while True`, only the "
            "model can end the loop, and each request is longer than the last. To protect your "
            "bill, this lesson cuts it off after {cap} requests.",
            cap=bench.HARD_CAP,
        ),
        wrong,
        replace(wrong, key="no-limit-fixed", script=mistakes.limited),
    )


def _no_str() -> Mistake:
    return Mistake(
        t("A result that is not a string"),
        t(
            "`count_letter` returns a number, but a message's content must be text. "
            "Convert it, with `str` or `json.dumps`."
        ),
        *_counting("no-str", mistakes.no_str),
    )


def _vague() -> Mistake:
    question = t("What day of the week was 4 March 1987?")
    wrong = Trial("vague", question, (VAGUE,), {"max_iterations": 4}, findings=findings.tool_use)
    return Mistake(
        t("A vague description"),
        t(
            "The model gets each of these as `lookup`, and they do the same thing. Only the "
            "description can tell it when the tool helps, and how to write the date."
        ),
        wrong,
        replace(wrong, key="vague-fixed", tools=(CLEAR,)),
    )


def _counting(key: str, script: bench.Script) -> tuple[Trial, Trial]:
    question = t("Use your tool to count the letter r in strawberry.")
    right = Trial(f"{key}-fixed", question, (COUNTER,), {}, mistakes.fixed, findings.fix)
    return replace(right, key=key, script=script, findings=findings.mistake), right


def failing_tool(broken: bool = True, spare: bool = False) -> Lesson:
    settings = {"failing_tool": CALCULATOR.name if broken else ""}
    offered = (CALCULATOR, SPARE) if spare else (CALCULATOR,)
    question = t("Use calculate to work out 3847 × 291.")
    return Lesson(
        t("A tool that fails"),
        t(
            "A failure is a result like any other: it goes back as text, and the model chooses. "
            "It may retry, switch to another tool, or give up. After {retries} retries the code "
            "no longer runs that tool. These switches affect only this lesson.",
            retries=toolbox.MAX_RETRIES,
        ),
        Trial("failure", question, offered, settings, findings=findings.recovery),
        (toolbox.execute,),
    )
