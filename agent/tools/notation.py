"""Arithmetic as people type it, rewritten as a Python expression."""

import re
import unicodedata

from agent.tool import ToolError

NUMBER = r"(?<![\w.])(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
OPERAND = rf"({NUMBER}|(?<!\w)\w*\([^()]*\))"  # a number, or a bracket with none inside it
DEGREES = r"(?:°|deg(?:rees)?\b)"

THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+)(?!\d)")
TAKES_A_LIST = re.compile(r"(max|min|gcd|lcm|pow|comb|perm|hypot|log)\(")
BRACKET = re.compile(r"\([^()]*\)")

REWRITES = [
    (r"[$€£¥₹]|\bmath\.|^what is|(等于(几|多少)?|[=? ])+$", ""),
    (r"[×✕·∙⋅∗]|\btimes\b|乘以?|(?<=[\d)%]) ?x ?(?=[-\d(.])", "*"),
    (r"[÷⁄∕]|\bdivided by\b|除以", "/"),
    (r"[−–—]|\bminus\b|减去?", "-"),
    (r"\bplus\b|加上?", "+"),
    (r"\^", "**"),
    (r"π", " pi "),
    (r"\bmod\b", " % "),
    (r" ?percent\b", "%"),
    (r"(?<![\w.])0+(?=\d)", ""),  # Python refuses 007
    (rf"{OPERAND}(?: ?% ?of\b|% (?=\())", r"percent(\1)*"),
    (rf"{OPERAND} ?% ?off ?({NUMBER})", r"(\2-percent(\1))"),
    (rf"{OPERAND}(?! +% +-\d) *%(?! *[\w(.])", r"percent(\1)"),  # 10 % 3 stays a remainder
    (rf"{OPERAND}!(?![=!])", r"factorial(\1)"),
    (rf"{OPERAND} ?{DEGREES}", r"radians(\1)"),
    (rf"√ ?{OPERAND}", r" sqrt(\1)"),
    (r"√", " sqrt"),
    (rf"({NUMBER}|\)|\bpi) *(?=\(|pi\b|sqrt\b)", r"\1*"),  # 2(3+4) and 2π
]


def to_python(expression: str) -> str:
    # These two come first: NFKC would turn 2² into 22, and 1½ into 11/2.
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", r"**\g<0>", expression)
    text = re.sub(r"(?<!\d)(\d*) ?([¼-¾⅐-⅞])", r"(\1+\2)", text)
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    text = THOUSANDS.sub(_without_separators, text)
    if not re.search("sin|cos|tan", text):
        text = re.sub(DEGREES, "", text)  # 32° - 18° is about the weather, not angles
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _without_separators(number: re.Match[str]) -> str:
    """100,200 is one number, except in max(100,200). Where it could be either, we do not guess."""
    call = _call_around(number.string, number.start())
    if not TAKES_A_LIST.match(call) or ", " in call or re.search(",0| ", number[0]):
        return re.sub("[, ]", "", number[0])
    if call.count(",") == number[0].count(",") and not call.startswith("log"):
        return number[0]  # as one number, it would leave the function with one argument
    raise ToolError(f"Is {number[0]} one number? Put a space after each comma between arguments.")


def _call_around(text: str, position: int) -> str:
    """The innermost call that is open at this position, without the brackets inside it."""
    before, after = text[:position], text[position:]
    while BRACKET.search(before) or BRACKET.search(after):
        before, after = BRACKET.sub("", before), BRACKET.sub("", after)
    opening = re.search(r"\b\w*\([^(]*$", before)
    return opening[0] + after.partition(")")[0] if opening else ""
