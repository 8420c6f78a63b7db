"""Fills a scenario's options into its other values: formulas, placeholders and words in two languages."""

import ast
import math
import operator
import random
import re
from collections.abc import Callable, Mapping
from typing import Any

from anywheel_plumbing.language import system_language
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

_LONGEST = 300
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Formulas:
    def __init__(self, names: Mapping[str, object], chance: random.Random) -> None:
        self._names, self._chance = names, chance
        self._functions: dict[str, Callable[..., float]] = {"min": min, "max": max, "random": chance.uniform}

    def given(self, **names: object) -> "Formulas":
        return Formulas({**self._names, **names}, self._chance)

    def fill(self, value: Any) -> Any:
        """The same tables and lists, with plain values."""
        if isinstance(value, dict) and "en" in value and set(value) <= {"en", "es"}:
            return self.fill(value.get(system_language(), value["en"]))
        if isinstance(value, dict):
            return {key: self.fill(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.fill(item) for item in value]
        if not isinstance(value, str):
            return value
        if value.lstrip().startswith("="):
            return self._result(value.lstrip()[1:].strip())
        return re.sub(r"\{([^{}]+)\}", lambda found: _text(self._result(found[1].strip())), value)

    def _result(self, formula: str) -> object:
        try:
            if len(formula) > _LONGEST:
                raise ValueError
            result = self._value(ast.parse(formula, mode="eval").body)
            if isinstance(result, float) and not math.isfinite(result):
                raise ValueError
            return result
        except (SyntaxError, ValueError, TypeError, ArithmeticError, KeyError, RecursionError):
            raise UserError(say("scenario.bad_formula", formula=printable(formula, 80))) from None

    def _value(self, node: ast.expr) -> object:
        match node:
            case ast.Constant(value=int() | float()):
                return node.value
            case ast.Name(id=name) if name not in self._names:
                raise UserError(say("scenario.no_name", name=printable(name), names=", ".join(self._names)))
            case ast.Name(id=name):
                return self._names[name]
            case ast.UnaryOp(op=op, operand=operand):
                return _OPERATORS[type(op)](self._number(operand))
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](self._number(left), self._number(right))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._functions[name](*map(self._number, arguments))
        raise ValueError

    def _number(self, node: ast.expr) -> float:
        if not isinstance(value := self._value(node), int | float):
            raise TypeError
        return float(value)


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
