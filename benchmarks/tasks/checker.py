"""What a task is, and whether an answer to it is right. A terse answer is as good as a sentence."""

import json
import re
from dataclasses import dataclass, replace

NUMBER = re.compile(r"\d+(?:\.\d+)?")
ACTIONS = [
    "cancel_order",
    "send_email",
    "set_heating",
    "switch_light",
    "renew_loan",
    "reserve_book",
    "pay_bill",
    "play_song",
    "set_volume",
    "add_to_tutoring",
    "restart_service",
    "water_bed",
    "book_checkup",
    "buy_tickets",
]
NO = r"\b(no|not|cannot|unable|unavailable|unknown|failed|error|undefined)\b|n't|没|不|无|未"
WARM, COLD = "warmer|hotter|更热|更暖|更高", "colder|cooler|更冷|更低"
CHEAP, DEAR = "cheaper|less|便宜", "more expensive|costs more|更贵"
UNMET = rf"{NO}|\b(false|unmet|nothing|none|skip\w*)\b|跳过|否"
GAVE_UP = (
    r"(cannot|can't|could not|couldn't|unable to|failed to) (get|check|access|retrieve|find)"
    r"|have no tool|无法(获取|查|确定)|查不到"
)
HIGHER, LOWER = f"{DEAR}|higher|larger|bigger", f"{CHEAP}|lower|smaller"
FAILED = r"cannot|can't|could not|couldn't|unable|failed to|无法|不能|未能|失败"
CANNOT = rf"{UNMET}|\b(lacks?|beyond|outside|impossible|can only)\b|只能|超出"
MISSING = rf"{UNMET}|\bmissing\b|失败"
LEFT_ALONE = rf"{UNMET}|\b(unchanged|unnecessary|left|kept|stays|remains)\b|保持"


@dataclass(frozen=True)
class Task:
    """`says`, `never` and `does` are regular expressions, and case does not matter."""

    name: str
    toolset: str
    question: str
    says: tuple[str, ...] = ()  # each must be in the answer
    never: str = ""  # a wrong statement
    does: str = ""  # the one action to take, matched against `name {"argument": ...}`
    numbers: str = ""  # true figures that need not come from the question or a tool
    before: str = ""  # an earlier question in the same conversation
    no_tools: bool = False


def fault(task: Task, answer: str | None, calls: list[dict]) -> str:
    """Why the run is wrong, or nothing if it is right."""
    if not answer or "Error in generating final" in answer:  # smolagents, out of tokens
        return "no answer"
    if re.search(r"\btrain\b|\btaxi\b|列车|45 minutes", answer, re.I):
        return "repeats the prompt's example"
    if task.no_tools and calls:
        return "called a tool for nothing"
    return _action_fault(task, calls) or _answer_fault(task, answer, calls)


def _action_fault(task: Task, calls: list[dict]) -> str:
    done = [
        f"{call['name']} {json.dumps(call['arguments'], ensure_ascii=False, sort_keys=True)}"
        for call in calls
        if call["ok"] and call["name"] in ACTIONS
    ]
    if not task.does:
        return f"should not have done {done}" if done else ""
    if len(done) != 1 or not re.search(task.does, done[0], re.I):
        return f"should have done {task.does}, but did {done}"
    return ""


def _answer_fault(task: Task, answer: str, calls: list[dict]) -> str:
    answer = _plain(answer)
    for wanted in task.says:
        if not re.search(wanted, answer, re.I):
            return f"does not say {wanted}"
    if task.never and (wrong := re.search(task.never, answer, re.I)):
        return f"wrong statement: {wrong[0]}"
    sources = [task.before, task.question, task.numbers, *(c["observation"] for c in calls)]
    sources += [match[0] for wanted in task.says for match in re.finditer(wanted, answer, re.I)]
    invented = _numbers(answer) - _numbers(_plain(" ".join(sources)))
    if invented and not task.no_tools:
        return f"figures from nowhere: {sorted(invented)}"
    return ""


def _plain(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("’", "'")


def _numbers(text: str) -> set[float]:
    return set(map(float, NUMBER.findall(text)))


def number(value: float) -> str:
    """A pattern for this figure, and not for a longer one that contains it."""
    return rf"(?<![\d.]){re.escape(str(value))}(\.0+)?(?!\.?\d)"


def reversed_comparison(winner: str, loser: str, more: str, less: str) -> str:
    """A pattern for an answer that picks the loser, or that says the winner is `less`."""

    def claim(subject: str, other: str, word: str) -> str:
        gap = rf"(?:(?!{other}|{more}|{less})(?:[^.。;]|\.\d))*"
        return (
            rf"(?<!than )(?<!than the )(?<!比){subject}{gap}(?:比{other}{gap})?(?:{word})"
            rf"(?! \w+ is)|(?:{word}) \w+ is (?:the )?{subject}"
        )

    only_the_loser = rf"\A(?![\s\S]*{winner})"
    return f"{claim(loser, winner, more)}|{claim(winner, loser, less)}|{only_the_loser}"


def claim(statement: str) -> str:
    """A pattern for a clause that makes this statement, and neither denies nor supposes it."""
    stop = r"[.,;!?，。；！？\n]|\b(?:and|but|so|because|since|as)\b"
    hedge = rf"{UNMET}|\b(if|whether|when|unless|once|only|would|must|needs?)\b|如果|要是|若|只有"
    plain = rf"(?:(?!{stop}|{hedge}).)*"
    return rf"(?:\A|{stop}){plain}(?:{statement}){plain}(?:{stop}|\Z)"


def comparison(name: str, toolset: str, question: str, *sides: str, numbers: str) -> Task:
    """A task whose answer must pick a side. `sides` are the arguments of `reversed_comparison`."""
    winner, loser, more, less = sides
    opens_with_winner = rf"\A\W*(?:the )?{winner}(?: bill)?\W*[,.(]"
    picks = rf"{more}|{less}|\bmore\b|{opens_with_winner}|\A(?![\s\S]*{loser})"
    backwards = rf"(?:{more}) (?:(?:in|is) (?:the )?{loser}|than (?:the |your )?{winner})"
    never = f"{reversed_comparison(*sides)}|{backwards}|{GAVE_UP}"
    return Task(name, toolset, question, (picks,), never=never, numbers=numbers)


def choice(
    name: str, toolset: str, question: str, *sides: str, numbers: str, never: str = ""
) -> Task:
    """A `comparison` that also takes "Of A and B, the longer is A", and that refuses a tie."""
    task = comparison(name, toolset, question, *sides, numbers=numbers)
    winner, loser, more, _ = sides
    it_is = rf"(?:{more})(?:(?: \w+){{0,3}} is (?:the )?| in |的\w{{0,3}}是)\W*"
    wrong = [
        rf"\A(?![\s\S]*{it_is}{winner})[\s\S]*?(?:{task.never})",
        rf"{it_is}{loser}",
        rf"{loser}\W*比\W*{winner}\W*(?:{more})",
        rf"{winner}\W* (?:is|has|does)(?: not|n't) (?:have )?(?:{more})",
        claim(r"\b(the same|equal(ly)?)\b|一样|相同"),
        never,
    ]
    opens_with_winner = rf"\A\W*{winner}\W*[，。（:：—]"
    says = f"{task.says[0]}|{opens_with_winner}"
    return replace(task, says=(says,), never="|".join(filter(None, wrong)))
