"""Arithmetic, by walking a syntax tree that may hold only numbers, operators and a few functions."""

import ast
import math
import operator
from collections.abc import Callable

from harken.daemon.agenda import phrases
from harken.daemon.agent.kinds import Expression
from harken.daemon.agent.tool import Refusal, tool
from harken.daemon.skills import numbers

DIGITS = 6
LARGEST_FACTORIAL = 170
NOT_ARITHMETIC = "I can't work that out."


def _factorial(number: float) -> float:
    if number > LARGEST_FACTORIAL:
        raise OverflowError
    if number != int(number):
        raise ValueError
    return float(math.factorial(int(number)))


# All in floating point, where a huge power overflows at once instead of filling the memory.
OPERATORS: dict[type[ast.operator], tuple[Callable[[float, float], float], str, int]] = {
    ast.Add: (operator.add, "plus", 1),
    ast.Sub: (operator.sub, "minus", 1),
    ast.Mult: (operator.mul, "times", 2),
    ast.Div: (operator.truediv, "divided by", 2),
    ast.Mod: (operator.mod, "modulo", 2),
    ast.Pow: (math.pow, "to the power of", 3),
}
FUNCTIONS: dict[str, tuple[Callable[[float], float], str]] = {
    "sqrt": (math.sqrt, "the square root of {}"),
    "cbrt": (math.cbrt, "the cube root of {}"),
    "factorial": (_factorial, "{} factorial"),
}
CONSTANTS = {"pi": math.pi, "e": math.e}


@tool("math.calculate", changes=False)
def calculate(expression: Expression) -> str:
    """Work out arithmetic, such as 12 * (3 + 4) or sqrt(2)."""
    try:
        tree = ast.parse(expression.strip().replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise Refusal(NOT_ARITHMETIC) from None
    try:
        value, words = _evaluate(tree)
    except ZeroDivisionError:
        raise Refusal("I can't divide by zero.") from None
    except OverflowError:
        raise Refusal("That number is too big for me.") from None
    except ValueError:
        raise Refusal("That has no answer in real numbers.") from None
    return phrases.sentence(f"{words} is {numbers.roughly(value, DIGITS)}")


def _evaluate(node: ast.expr) -> tuple[float, str]:
    """Its value, and its words so that the person hears what was understood."""
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            value = _finite(float(number))
            return value, numbers.spoken(value, 15)
        case ast.Name(name) if name in CONSTANTS:
            return CONSTANTS[name], name
        case ast.UnaryOp(ast.UAdd(), operand):
            return _evaluate(operand)
        case ast.UnaryOp(ast.USub(), operand):
            value, words = _evaluate(operand)
            return -value, f"minus {words}"
        case ast.BinOp(ast.BinOp(share, ast.Div(), ast.Constant(100)), ast.Mult(), whole):
            (percent, percent_words), (value, words) = _evaluate(share), _evaluate(whole)
            return _finite(percent * value / 100), f"{percent_words} percent of {words}"
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return _operate(left, sign, right)
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            function, wording = FUNCTIONS[name]
            value, words = _evaluate(argument)
            return function(value), wording.format(words)
    raise Refusal(NOT_ARITHMETIC)


def _operate(left: ast.expr, sign: ast.operator, right: ast.expr) -> tuple[float, str]:
    function, wording, rank = OPERATORS[type(sign)]
    (first, first_words), (second, second_words) = _evaluate(left), _evaluate(right)
    value = _finite(function(first, second))
    if rank == 1 and abs(value) < abs(first) * 1e-15:
        value = 0.0  # Or 0.1 + 0.2 - 0.3 would be a very small number.
    # A pause stands in for a bracket.
    before, after = (
        "," if isinstance(side, ast.BinOp) and OPERATORS[type(side.op)][2] < rank else ""
        for side in (left, right)
    )
    return value, f"{first_words}{before} {wording}{after} {second_words}"


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError
    return value
