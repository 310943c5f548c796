"""A calculator that walks the parsed expression itself, so nothing but arithmetic can run.

Numbers are fractions, so 0.1 + 0.2 is 0.3. Their size is capped, which caps time and memory.
"""

import ast
import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from typing import Any

from agent.tool import ToolError
from agent.tools.notation import to_python

LONGEST_EXPRESSION = 1500
MOST_DIGITS = 4000
MOST_BITS = int(MOST_DIGITS * math.log2(10))

Number = Fraction | float  # a float is a result that could not be exact, such as sqrt(2)


def calculate(expression: str) -> str:
    """Do arithmetic on numbers that you already have, such as 2 * (7 + 1) or sqrt(2)."""
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolError(f"The expression is over {LONGEST_EXPRESSION} characters. Split it up.")
    source = to_python(expression)
    try:
        match ast.parse(source, mode="eval").body:
            case ast.Compare(left, [sign], [right]) if type(sign) in COMPARISONS:
                return str(COMPARISONS[type(sign)](_value(left, source), _value(right, source)))
            case tree:
                return _written(_value(tree, source))
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        advice = "Use numbers, + - * / ^ and brackets."
        raise ToolError(f"Not arithmetic: {expression}. {advice}") from error
    except NameError as error:
        advice = "Put in the number itself."
        raise ToolError(f"Cannot use '{error}' in {expression}. {advice}") from error
    except ZeroDivisionError as error:
        raise ToolError("Division by zero.") from error
    except ArithmeticError as error:
        raise ToolError("A number is too large or too small to work out.") from error
    except ValueError as error:
        raise ToolError(f"The result is not defined: {error}.") from error


def _value(node: ast.expr, source: str) -> Number:
    match node:
        case ast.Constant(value=int() | float()):
            result = _literal(source.encode()[node.col_offset : node.end_col_offset].decode())
        case ast.Name(name) if name in CONSTANTS:
            result = CONSTANTS[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            result = _value(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            a, b = _value(left, source), _value(right, source)
            if isinstance(sign, ast.Add | ast.Sub) and _is_percent(right) and not _is_percent(left):
                b *= a  # 80 + 15% is 92, as on a pocket calculator
            result = OPERATORS[type(sign)](a, b)
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            result = FUNCTIONS[name](*(_value(argument, source) for argument in arguments))
        case ast.Name(name) | ast.Call(ast.Name(name)):
            raise NameError(name)
        case ast.Tuple():
            raise ToolError("Give one expression, with a point for decimals: 1.5, not 1,5.")
        case _:
            raise SyntaxError
    return _bounded(result)


def _literal(digits: str) -> Number:
    number = Decimal(digits)
    if abs(number.adjusted()) > MOST_DIGITS:
        raise OverflowError
    return Fraction(number)


def _bounded(number: Number | int) -> Number:
    if isinstance(number, int | Fraction) and _bits(Fraction(number)) <= MOST_BITS:
        return Fraction(number)
    if not math.isfinite(number):
        raise OverflowError
    return float(number)


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _is_percent(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_percent(right) and _is_percent(left)
        case ast.Call(ast.Name("percent")):
            return True
    return False


def _power(base: Number, exponent: Number) -> Number:
    exact = isinstance(base, Fraction) and (_bits(base) - 1) * math.fabs(exponent) <= MOST_BITS
    if exact and exponent == int(exponent):
        return base ** int(exponent)
    if base < 0 and isinstance(exponent, Fraction) and exponent.denominator % 2:
        return math.pow(-base, exponent) * (-1 if exponent.numerator % 2 else 1)  # (-8)^(1/3)
    result = math.pow(base, exponent)
    if base and not result:
        raise OverflowError
    return result


def _whole(number: Number, most: int | None = None) -> int:
    if number != int(number):
        raise ValueError("a whole number is needed")
    if most and abs(int(number)) > most:
        raise OverflowError
    return int(number)


def _round(number: Number, places: Number = 0) -> Number:
    """Halves go up, as at school. Python's own `round` sends 2.5 to 2."""
    scale = Fraction(10) ** _whole(places, MOST_DIGITS)
    rounded = math.floor(abs(Fraction(number)) * scale + Fraction(1, 2)) / scale
    return rounded if number >= 0 else -rounded


def _wave(function: Callable[[float], float]) -> Callable[[float], float]:
    """Pi is inexact, so without this sin(pi) is 1.2e-16."""
    return lambda angle: (
        0.0 if abs(function(angle)) < min(abs(angle), 1) * 1e-14 else function(angle)
    )


def _written(number: Number) -> str:
    """Whole numbers and short decimals in full; anything else to 15 digits."""
    if isinstance(number, float):
        return f"{number + 0.0:.15g}"  # adding zero turns -0 into 0
    if number.denominator == 1:
        return str(number)
    context = Context(prec=40)
    decimal = context.divide(number.numerator, number.denominator)
    return f"{decimal.normalize(Context(prec=15)) if context.flags[Inexact] else decimal:g}"


CONSTANTS: dict[str, Number] = {"pi": math.pi, "e": math.e}

OPERATORS: dict[type, Callable[[Any, Any], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}

COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

FROM_MATH = "sqrt cbrt exp log log2 log10 asin acos atan radians degrees floor ceil hypot"
FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{name: getattr(math, name) for name in FROM_MATH.split()},
    "ln": math.log,
    "sin": _wave(math.sin),
    "cos": _wave(math.cos),
    "tan": lambda angle: _wave(math.sin)(angle) / _wave(math.cos)(angle),
    "abs": abs,
    "min": min,
    "max": max,
    "pow": _power,
    "round": _round,
    "percent": lambda number: number / 100,
    "factorial": lambda n: math.factorial(_whole(n, MOST_DIGITS)),
    "comb": lambda n, k: math.comb(_whole(n, 10**9), _whole(k, MOST_DIGITS)),
    "perm": lambda n, k: math.perm(_whole(n, 10**9), _whole(k, MOST_DIGITS)),
    "gcd": lambda a, b: math.gcd(_whole(a), _whole(b)),
    "lcm": lambda a, b: math.lcm(_whole(a), _whole(b)),
}
