"""Works out what stands between `${` and `}`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

MAX_LENGTH = 400

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.And: all,
    ast.Or: any,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("floor", "ceil", "sqrt", "pow")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "sign": lambda x: (x > 0) - (x < 0),
    "abs": abs,
    "min": min,
    "max": max,
}
_WORDS: dict[str, float] = {"true": True, "false": False, "pi": math.pi}


def evaluate(text: str, parameters: Mapping[str, str]) -> str:
    """It raises a KeyError for a parameter that is not there, and a ValueError for anything else."""
    if len(text) > MAX_LENGTH:
        raise ValueError(text)
    names = {f"_{name}": parameters[name] for name in re.findall(r"\$(\w+)", text)}
    try:
        value = _value(ast.parse(" ".join(text.replace("$", "_").split()), mode="eval").body, names)
        return str(value).lower() if isinstance(value, bool) else repr(float(value)).removesuffix(".0")
    except (SyntaxError, ArithmeticError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(text) from error


def _value(node: ast.expr, names: Mapping[str, str]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id=name):
            word = names.get(name, name).strip().lower()
            return _WORDS[word] if word in _WORDS else float(word)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, names), _value(right, names))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand, names))
        case ast.BoolOp(sign, values):
            return _OPERATORS[type(sign)](_value(each, names) for each in values)
        case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(each, names) for each in arguments))
    raise ValueError(ast.dump(node))
