import random
from fractions import Fraction

import pytest

from agent.tool import ToolError
from agent.tools.calculator import calculate

SUMS = """
5 + 3 -> 8 | 3847 * 291 -> 1119477 | 2^3 -> 8 | 2^3^2 -> 512 | -2^2 -> -4 | 3×4÷2 -> 6
3 x 4 -> 12 | 0x10 -> 0 | 7 − 2 -> 5 | １２＋３ -> 15 | （１＋２）＊３ -> 9 | 5 + 3 = ? -> 8
15% of 80 -> 12 | 15 percent of 80 -> 12 | 80 * 15% -> 12 | 80 + 15% -> 92 | 20% off 50 -> 40
10% + 5% -> 0.15 | 100 + 10% + 10% -> 121 | 50% -> 0.5 | 10%3 -> 1 | 10 % 3 -> 1 | 10 mod 4 -> 2
10 % -3 -> -2 | (1+2) % 2 -> 1 | 1,000+1 -> 1001 | 1,234,567.5 * 2 -> 2469135 | 1,00,000 -> 100000
1 000 000 / 4 -> 250000 | $1,200 / 12 -> 100 | max(100,200) -> 200 | max(1,000, 2) -> 1000
max(5, 100, 200) -> 200 | round(1,234.567, 2) -> 1234.57 | 2² + 3³ -> 31 | 10⁻² -> 0.01
1½ + ¼ -> 1.75 | √16 -> 4 | 2√(4+5) -> 6 | 5! -> 120 | 2(3+4) -> 14 | (1+1)(2+2) -> 8
2π -> 6.28318530717959 | log10(1000) -> 3 | log(8, 2) -> 3 | math.sqrt(16) -> 4 | 007 + 1.05 -> 8.05
sin(30°) -> 0.5 | sin(pi) -> 0 | 0.1 + 0.2 - 0.3 -> 0 | 1/3 -> 0.333333333333333 | 1/3*3 -> 1
round(2.5) -> 3 | round(-2.675, 2) -> -2.68 | (-8)^(1/3) -> -2 | 2^64 -> 18446744073709551616
1e3 + 1e-3 -> 1000.001 | 12345678901234567.89 + 1 -> 12345678901234568.89 | 7 // 2 -> 3
round(1000 * (1 + 0.05/365)^(365*30), 2) -> 4481.23 | 32 > 28 -> True | 5! != 120 -> False
5加3 -> 8 | 6除以4 -> 1.5 | 12 times 12 -> 144 | comb(52, 5) -> 2598960
10^20/3 -> 3.33333333333333e+19 | 32° - 18° -> 14 | hypot(300,400) -> 500 | 15% x 80 -> 12
5 + 3 等于几？ -> 8 | hypot(-300,400) -> 500 | max(-5,100) -> 100 | 15% (60+20) -> 12
max(sqrt(1,600),2) -> 40 | log(1,024, 2) -> 10
"""


@pytest.mark.parametrize("case", SUMS.strip().replace("\n", " | ").split(" | "))
def test_arithmetic_as_people_type_it(case):
    expression, result = case.split(" -> ")
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("1/0", "Division by zero"),
        ("tan(90°)", "Division by zero"),
        ("10**10**10", "too large"),
        ("3999999**3999999", "too large"),
        ("0.5^100000", "too small"),
        ("factorial(10**7)", "too large"),
        ("1e999999999", "too large"),
        ("round(1, 10^9)", "too large"),
        ("9^4000 * 9^4000", "too large"),
        ("sqrt(-1)", "not defined"),
        ("2.5!", "whole number"),
        ("1,5 + 1", "point for decimals"),
        ("min(-20,150,30)", "one number"),
        ("max(sqrt(4),100,200)", "one number"),
        ("log(2,256)", "one number"),
        ("price * 2", "'price'"),
        ("open('notes.txt')", "'open'"),
        ("(1).real", "Not arithmetic"),
        ("'a' * 9", "Not arithmetic"),
        ("", "Not arithmetic"),
        ("(" * 700 + "1" + ")" * 700, "Not arithmetic"),
        ("1+" * 1000, "over 1500 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(expression, problem):
    with pytest.raises(ToolError, match=problem):
        calculate(expression)


def test_random_sums_agree_with_exact_fractions():
    dice = random.Random(1)

    def make(depth):
        if not depth:
            number = dice.randrange(1, 10 ** dice.randrange(1, 8))
            return dice.choice([f"{number}", f"{number:,}"]), Fraction(number)
        (left, a), (right, b) = make(dice.randrange(depth)), make(dice.randrange(depth))
        signs = {"+": a + b, "−": a - b, "×": a * b, " x ": a * b} | ({"÷": a / b} if b else {})
        sign = dice.choice(list(signs))
        return f"({left}{sign}{right})", signs[sign]

    for _ in range(300):
        expression, value = make(4)
        assert float(calculate(expression)) == pytest.approx(float(value), rel=1e-14), expression


@pytest.mark.filterwarnings("ignore:invalid .* literal")
def test_any_text_gives_a_result_or_a_tool_error():
    dice = random.Random(2)
    parts = [*"0129+-*/^%!().,√²π° ej\0٣", "max(", "round(", "log(", "of", "99999", "True"]
    for _ in range(5000):
        try:
            assert calculate("".join(dice.choices(parts, k=dice.randrange(1, 9))))
        except ToolError as error:
            assert str(error)
