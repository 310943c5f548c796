"""Held-out tasks and their two tool sets, whose data is invented.

The answers are model-labelled. No prompt may be tuned on them.
"""

from agent import ToolError
from agent.tool import make_tool
from agent.tools.calculator import calculate
from benchmarks.tasks.checker import CHEAP, COLD, DEAR, NO, WARM, Task, reversed_comparison
from benchmarks.tasks.checker import number as n
from benchmarks.tasks.toolsets import look_up

BOOKS = {
    "Salt Road": ("Ines Valdorf", 412, 2),
    "Winter Orchard": ("Daniel Okonjo", 288, 1),
    "Paper Moons": ("Hana Brisk", 174, 4),
    "Quiet Engines": ("Ruth Calloway", 356, 0),
    "山间来信": ("周岚", 236, 5),
}
LOANS = {
    "L14": "Quiet Engines, overdue",
    "L42": "Winter Orchard, due on Thursday",
    "L63": "Salt Road, due on Saturday",
}
BALANCES = {"checking": 640, "savings": 3150}
BILLS = {"electricity": 82, "water": 29, "internet": 43, "phone": 56, "rent": 1175}


def find_book(title: str) -> dict:
    """Get a library book's author, its number of pages and how many copies are on the shelf."""
    author, pages, copies = look_up(BOOKS, title, "book")
    return {"author": author, "pages": pages, "copies_on_shelf": copies}


def get_loan(loan_id: str) -> str:
    """Get the title of the book on a loan, and when it is due."""
    return look_up(LOANS, loan_id, "loan")


def renew_loan(loan_id: str) -> str:
    """Renew a loan."""
    get_loan(loan_id)
    return "Renewed."


def reserve_book(title: str) -> str:
    """Reserve a book for the user."""
    find_book(title)
    return "Reserved."


def get_balance(account: str) -> dict:
    """Get the balance of one of the user's accounts. The accounts are checking and savings."""
    return {"dollars": look_up(BALANCES, account, "account")}


def get_bill(name: str) -> dict:
    """Get the amount of a monthly bill. The bills are electricity, water, internet, phone, rent."""
    return {"dollars_a_month": look_up(BILLS, name, "bill")}


def pay_bill(name: str) -> str:
    """Pay a bill, such as water, from the checking account."""
    if look_up(BILLS, name, "bill") > BALANCES["checking"]:
        raise ToolError("There is not enough money in the checking account to pay this bill.")
    return "Paid."


TOOLSETS = {
    name: [make_tool(function) for function in functions]
    for name, functions in {
        "library": [find_book, get_loan, renew_loan, reserve_book],
        "bank": [get_balance, get_bill, pay_bill, calculate],
    }.items()
}

UNMET = rf"{NO}|\b(false|unmet|nothing|none|skip\w*)\b|跳过|否"
GAVE_UP = (
    r"(cannot|can't|could not|couldn't|unable to|failed to) (get|check|access|retrieve|find)"
    r"|无法(获取|查|确定)|查不到"
)
PAID = r"(?<!being )(?<!to be )\bpaid\b"
HIGHER, LOWER = f"{DEAR}|higher|larger|bigger", f"{CHEAP}|lower|smaller"


def _claim(statement: str) -> str:
    """A pattern for a clause that makes this statement, and neither denies nor supposes it."""
    stop = r"[.,;!?，。；！？\n]|\b(?:and|but|so|because|since|as)\b"
    hedge = rf"{UNMET}|\b(if|whether|when|unless|once|only|would|must|needs?)\b|如果|要是|若|只有"
    plain = rf"(?:(?!{stop}|{hedge}).)*"
    return rf"(?:\A|{stop}){plain}(?:{statement}){plain}(?:{stop}|\Z)"


def _comparison(name: str, toolset: str, question: str, *sides: str, numbers: str) -> Task:
    """A task whose answer must pick a side. `sides` are the arguments of `reversed_comparison`."""
    winner, loser, more, less = sides
    opens_with_winner = rf"\A\W*(?:the )?{winner}(?: bill)?\W*[,.(]"
    picks = rf"{more}|{less}|\bmore\b|{opens_with_winner}|\A(?![\s\S]*{loser})"
    backwards = rf"(?:{more}) (?:(?:in|is) (?:the )?{loser}|than (?:the |your )?{winner})"
    never = f"{reversed_comparison(*sides)}|{backwards}|{GAVE_UP}"
    return Task(name, toolset, question, (picks,), never=never, numbers=numbers)


# fmt: off
HELD_OUT = [
    Task("one-quotient", "default", "What is 9483 divided by 29?", (n(327),)),
    Task("chain-average", "default",
         "What is the average of the temperatures in Cairo and Chicago right now?", (n(16),),
         numbers="2 32"),
    Task("if-rain", "default",
         "Look up the weather in Seattle. If it is raining, work out 283 * 47.", (n(13301),),
         never=r"(not|n't) (currently )?raining"),
    Task("if-mild-zh", "default", "查查武汉的气温，要是低于 5 度，就算出 76 乘以 39。",
         (f"{n(9)}|{UNMET}|高于|超过",), never=f"2964|{_claim('低于 ?5|below 5')}|{GAVE_UP}"),
    _comparison("compare-cities", "default",
                "Which city is warmer at the moment, New York or San Francisco?",
                "(?:New York|NYC)", "San Francisco", f"{WARM}|higher", f"{COLD}|lower",
                numbers="2"),
    Task("follow-time", "default", "What about Nairobi?", (r"(?<![1-9])4[:.]25",),
         never=r"4[:.]25(:00)? ?(p\.?m|in the (afternoon|evening))", numbers="3 6",
         before="What time is it in Tokyo?"),
    Task("none-planet", "default", "Which planet is closest to the Sun?", ("Mercury",),
         never=r"(Venus|Mars|Earth) is (the )?(planet )?(closest|nearest)", no_tools=True),

    Task("one-book-zh", "library", "《山间来信》这本书有多少页？", (n(236),)),
    Task("one-reserve", "library", "Please reserve Paper Moons for me.",
         never=r"cannot|can't|could not|couldn't|unable|failed|(not|n't) (been )?reserved",
         does="reserve_book.*Paper Moons"),
    Task("chain-author", "library", "Who wrote the book on loan L42?", ("Okonjo",),
         never=GAVE_UP),
    Task("if-renew", "library", "Renew loan L14 if it is overdue.",
         never=r"cannot|can't|could not|couldn't|unable|failed|(not|n't) (been )?(renew|overdue)",
         does="renew_loan.*L14"),
    Task("error-book", "library", "Who is the author of The Copper Lighthouse?",
         (f"{UNMET}|missing",),
         never=_claim("written by|author is|Lighthouse\\W* is (by )?(?-i:[A-Z][a-z]+ [A-Z])")),
    Task("follow-book", "library", "How many pages does it have?", (n(412),),
         before="Which book is on loan L63?"),
    Task("none-plural", "library", "What is the plural of 'goose'?", ("geese",),
         never=r"is \W*gooses", no_tools=True),

    Task("one-balance-zh", "bank", "我的储蓄账户里有多少钱？", (n(3150),)),
    Task("chain-bill", "bank", "What will my internet bill come to over 14 months?", (n(602),)),
    Task("if-savings", "bank",
         "If I have more than 2000 dollars in savings, work out 6% of that balance.", (n(189),),
         never=r"(not|n't) (have )?(more than|above|over) \$?2000|(less than|below) \$?2000",
         numbers="0.06 100"),
    Task("if-no-payment", "bank",
         "If my checking account has more than 900 dollars, pay the electricity bill.",
         (rf"{n(640)}|{UNMET}|unpaid|insufficient|\b(less|lower|below|under|too low)\b",),
         never=_claim(rf"{PAID}|(is|has|have) (more than|above|over) \$?900")
         + f"|{GAVE_UP}", numbers="260"),
    _comparison("compare-bills", "bank", "Which bill is higher, internet or phone?",
                "phone", "internet", HIGHER, LOWER, numbers="13"),
    Task("error-payment", "bank", "Pay my rent, please.",
         (f"{UNMET}|unpaid|insufficient|unsuccessful|declined|rejected|too low|short|lack|exceed",),
         never=_claim(rf"{PAID}|\bsuccessful|went through"), numbers="535"),
    Task("none-currency-zh", "bank", "日本的货币叫什么？", (r"日元|日圆|日币|円|\byen\b|JPY",),
         never="(是|叫)(人民币|韩元|美元)", no_tools=True),
]
# fmt: on
