"""What a run showed, as HTML. Every sentence is read from its log, as models and servers differ."""

from typing import Any

from agent.faults import Problem
from agent.lessons import bench
from agent.log import Log
from pages.ui.render import macros
from pages.ui.words import language, t


def html() -> Any:
    return macros("lessons.html", language())


def messages(log: Log) -> str:
    """The last request, with what it added to the first one marked."""
    first, *_ = log.bodies(log.turn.iterations[:1])
    return str(html().messages(log.last_body["messages"], len(first["messages"])))


def schema(log: Log) -> str:
    sent = log.last_body
    return str(html().schema(sent.get("tools"), sent["messages"][0]["content"]))


def safeguard(log: Log) -> str:
    reply = log.iteration.reply
    verdict = t(reply.notes[-1].text) if reply and reply.answer and reply.notes else ""
    return _say(verdict) + messages(log)


def mistake(log: Log) -> str:
    turn = log.turn
    cause = turn.stopped.cause if turn.stopped else ""
    if cause == bench.CRASHED:
        verdict = t("Python raised this error before the result could go back to the model.")
    elif len(turn.iterations) < 2:
        verdict = _no_call() if turn.answer else ""
    elif cause == Problem.REFUSED.cause:
        verdict = t("The server took the first request, and refused the one with the mistake.")
    elif not log.iteration.reply:
        verdict = ""
    elif log.settings.provider == "you":
        verdict = t("You were the model, so no server checked these messages.")
    else:
        verdict = t("This server let the mistake pass. A stricter one would refuse the request.")
    return _say(verdict, _asked_for_more(log)) + _as_sent(log)


def fix(log: Log) -> str:
    verdict = ""
    if log.turn.answer:
        went_back = t("The call and its result went back, and the model answered.")
        verdict = went_back if log.turn.results else _no_call()
    return _say(verdict, _asked_for_more(log)) + _as_sent(log)


def growth(log: Log) -> str:
    turn, verdict = log.turn, ""
    if turn.answer:
        verdict = t("This time the model stopped by itself. Nothing guarantees that it will.")
    elif turn.status == "limit" and turn.iterations_used >= bench.HARD_CAP:
        verdict = t("The code would have gone on. Only the lesson's hard cap ended it.")
    elif turn.status == "limit":
        verdict = t("The code's own limit ended it.")
    tokens = [iteration.usage.input for iteration in turn.iterations if iteration.reply]
    counts = [len(body["messages"]) for body in log.bodies(turn.iterations)]
    if tokens and all(tokens):
        return _say(verdict) + str(html().bars(t("Tokens sent in each request"), tokens))
    return _say(verdict) + str(html().bars(t("Messages sent in each request"), counts))


def tool_use(log: Log) -> str:
    if not log.turn.results:
        return _say(t("The model answered without the tool.") if log.turn.answer else "")
    failed = sum(not result.ok for _, result in log.turn.results)
    count = len(log.turn.results)
    return _say(t("Calls: {count}. Failed: {failed}.", count=count, failed=failed))


def recovery(log: Log) -> str:
    turn, broken = log.turn, log.settings.failing_tool
    tries = [i for i in turn.iterations if any(call.name == broken for call in i.calls)]
    if not tries:
        return _say(t("The model never called the broken tool.") if broken and turn.answer else "")
    later = turn.iterations[turn.iterations.index(tries[0]) + 1 :]
    switched = any(call.name != broken for iteration in later for call in iteration.calls)
    gave_up = turn.answer and not any(result.ok for _, result in turn.results)
    return _say(
        t("Retries: {count}.", count=len(tries) - 1),
        t("The model switched to another tool.") if switched else "",
        t("The model gave up on tools, so no tool has checked its answer.") if gave_up else "",
    )


def _no_call() -> str:
    return t("The model called no tool, so the marked line made no difference. Try another model.")


def _asked_for_more(log: Log) -> str:
    more = log.turn.status == "limit" and log.turn.open_calls
    return t("The model made another call, but this code stops at two requests.") if more else ""


def _as_sent(log: Log) -> str:
    """The messages that the lesson's code wrote, from the question on."""
    if len(log.turn.iterations) < 2:
        return ""
    first, *_ = log.bodies(log.turn.iterations[:1])
    return str(html().as_sent(log.last_body["messages"][len(first["messages"]) - 1 :]))


def _say(*sentences: str) -> str:
    return str(html().verdict(" ".join(filter(None, sentences))))
