"""The `[options]` of a scenario's file, and the values that a drive gives them."""

import keyword
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.text import printable
from anywheel_plumbing.typed_values import plain_word, to_struct
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

_TAKEN = ("seed", "n", "min", "max", "random")


class _Number(msgspec.Struct):
    default: float
    min: float | None = None
    max: float | None = None
    whole: bool = False


def chosen_options(declared: Mapping[str, object], given: Mapping[str, object]) -> dict[str, Any]:
    """Every declared option, with its default unless it is given. A given value may be as it was typed."""
    fields, defaults = [], {}
    for name, value in declared.items():
        if not name.isidentifier() or name != plain_word(name) or name in _TAKEN or keyword.iskeyword(name):
            raise UserError(say("scenario.option_name", name=printable(name), taken=", ".join(_TAKEN)))
        kind: object = type(value)
        is_text = isinstance(value, str) and parse_number(value) is None
        if not (is_text or isinstance(value, bool)):
            try:
                number = to_struct(value if isinstance(value, dict) else {"default": value}, _Number)
                bounds = msgspec.Meta(ge=number.min, le=number.max)
                if number.whole:
                    low, high = (None if it is None else round(it) for it in (number.min, number.max))
                    bounds = msgspec.Meta(ge=low, le=high)
            except UserError as error:
                raise UserError(f"options.{name}: {error}") from None
            kind, value = Annotated[int if number.whole else float, bounds], number.default
        fields.append((name, kind))
        defaults[name] = value
    values = defaults | {
        plain_word(name): value for name, value in given.items() if plain_word(name) != "seed"
    }
    if unknown := [name for name in values if name not in defaults]:
        raise UserError(
            say("scenario.no_option", name=printable(unknown[0]), options=", ".join(["seed", *defaults]))
        )
    options: Any = to_struct(values, msgspec.defstruct("Options", fields))
    return msgspec.structs.asdict(options)
