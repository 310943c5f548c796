"""Arithmetic as people type it, rewritten as a Python expression."""

import re
import unicodedata

NUMBER = r"(?<![\w.])(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
OPERAND = rf"({NUMBER}|(?<!\w)\w*\([^()]*\))"  # a number, or a bracket with none inside it
DEGREES = r"(?:°|deg(?:rees)?\b)"

# A list without spaces, as in max(100,200), is matched first so that it keeps its commas.
THOUSANDS = re.compile(
    r"(?P<list>(?:max|min|gcd|lcm|pow|comb|perm|hypot)\((?:[\d.]|,(?!0\d))+\))"
    r"|(?<![\d.])[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+)(?!\d)"
)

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
    (rf"{OPERAND} ?% ?of\b", r"percent(\1)*"),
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
    text = THOUSANDS.sub(lambda found: found["list"] or re.sub("[, ]", "", found[0]), text)
    if not re.search("sin|cos|tan", text):
        text = re.sub(DEGREES, "", text)  # 32° - 18° is about the weather, not angles
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()
