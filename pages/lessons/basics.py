"""The eight lessons."""

from agent import loop, toolbox
from agent.protocols import native, request, steps, structured
from agent.tool import make_tool
from agent.tools.calculator import calculate
from agent.tools.clock import get_time
from agent.tools.weather import get_weather
from pages.lessons import findings
from pages.lessons.lesson import Lesson, Trial
from pages.ui.words import t

WEATHER, CALCULATOR, CLOCK = map(make_tool, (get_weather, calculate, get_time))
CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}, "country": {"type": "string"}},
    "required": ["city", "country"],
    "additionalProperties": False,
}


def lessons() -> list[Lesson]:
    return [_chat(), _tool(), _schema(), _decision(), _result(), _loop(), _steps(), _json()]


def _chat() -> Lesson:
    question = t("What is the weather in Beijing right now?")
    return Lesson(
        t("A plain chat cannot know the weather"),
        t(
            "A model gets a list of messages and writes the next one. It has no window and no "
            "clock. Ask about today, and it can only say that it does not know, or make "
            "something up. See which yours does."
        ),
        Trial("chat", question, findings=findings.messages),
        (request.body,),
    )


def _tool() -> Lesson:
    return Lesson(
        t("A tool is a function"),
        t(
            "Ordinary code can look up the weather. A tool is just that: a function with a name, "
            "type hints and a docstring. Here is the same question, with `get_weather` on offer."
        ),
        Trial("tool", t("What is the weather in Beijing right now?"), (WEATHER,)),
        (get_weather,),
    )


def _schema() -> Lesson:
    return Lesson(
        t("The model sees only its schema"),
        t(
            "The function's code is never sent. The model gets its name, its "
            "description and a JSON Schema of its arguments, all made from the signature and the "
            "docstring. Run it, and compare what was sent with the code."
        ),
        Trial("schema", t("What time is it in Sydney?"), (CLOCK,), findings=findings.schema),
        (get_time, make_tool),
    )


def _decision() -> Lesson:
    return Lesson(
        t("The model decides, and the code executes"),
        t(
            "A model cannot run anything. It writes the name of a tool and its arguments, and "
            "stops. Your code chooses whether to call the function. This run pauses at that "
            "point, so that you can see a call which has not run yet."
        ),
        Trial("decision", t("What is 3847 × 291?"), (CALCULATOR,), {"stepping": True}),
        (toolbox.execute,),
    )


def _result() -> Lesson:
    return Lesson(
        t("The result goes back"),
        t(
            "The model remembers nothing between requests. So the second request repeats the "
            "first, and adds the model's own call and then the result, as text. That is the only "
            "way in which the model learns what happened. The code below is for function calling."
        ),
        Trial("result", t("What is 3847 × 291?"), (CALCULATOR,), findings=findings.messages),
        (native._messages,),
    )


def _loop() -> Lesson:
    question = t("What is the weather in Beijing? If it is below 10 degrees, work out 5 + 3.")
    return Lesson(
        t("The loop"),
        t(
            "Repeat until the model answers, and you have an agent. No code decides the `if` "
            "in this question: the model reads each result, and chooses its next move. Under "
            "`steps` it must write its verdict down first. This loop runs every chat here."
        ),
        Trial("loop", question, (WEATHER, CALCULATOR)),
        (loop.loop,),
    )


def _steps() -> Lesson:
    settings = {"protocol": "steps", "one_step": True}
    return Lesson(
        t("The same without function calling"),
        t(
            "Any model that can write JSON can use tools. The prompt teaches it steps: START, "
            "THINK, TOOL, OBSERVE, ANALYZE, OUTPUT. The model writes all but OBSERVE, which is "
            "the result, and comes from the code. The loop does not change."
        ),
        Trial("steps", t("What is 3847 × 291?"), (CALCULATOR,), settings, None, findings.messages),
        (steps.prompt.system, steps.read),
    )


def _json() -> Lesson:
    example = ("Where is the Colosseum?", {"city": "Rome", "country": "Italy"})
    settings = {"answer_schema": CITY, "examples": (example,)}
    return Lesson(
        t("Getting JSON"),
        t(
            "A program needs JSON that it can rely on, so there are three safeguards. One: the "
            "prompt gives instructions and an example. Two: `response_format` asks the server to "
            "enforce the schema. Three: the code parses and checks the answer, and sends any "
            "error back for another try."
        ),
        Trial("json", t("Where is the Eiffel Tower?"), (), settings, None, findings.safeguard),
        (structured.instructions, structured.native_format, structured.checked),
    )
