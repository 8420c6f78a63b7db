"""Fits values that people typed to a msgspec type, or says what would fit."""

import difflib
import math
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as schema

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.phrases import say
from anywheel_plumbing.text import printable

T = TypeVar("T")

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAYBE_THOUSANDS = re.compile(r"[-+\u2212]?[1-9][0-9]{0,2},[0-9]{3}")
# It takes a millisecond, and some commands come five times a second.
_type_info: Callable[[Any], schema.Type] = cache(schema.type_info)


def to_struct(values: object, kind: type[T]) -> T:
    """Forgives letter case and quoted numbers. A UserError names the dotted key and the allowed values."""
    fitted = _fit(values, _type_info(kind), "")
    try:
        return msgspec.convert(fitted, kind)
    except msgspec.ValidationError as error:
        text = _with_entry_named(str(error), fitted, kind)
        raise UserError(printable(text).replace("`$.", "`")) from None


def _with_entry_named(error: str, fitted: Any, kind: Any) -> str:
    """msgspec writes `[...]` for an entry of a table. The one at fault is the one that fails alone."""
    if table := re.search(r"`\$\.(\w+)\[\.\.\.\]", error):
        for name, entry in fitted[table[1]].items():
            try:
                msgspec.convert(fitted | {table[1]: {name: entry}}, kind)
            except msgspec.ValidationError as alone:
                if str(alone) == error:
                    return error.replace(table[0], f"`{table[1]}.{name}")
    return error


def _fit(value: Any, wanted: schema.Type, key: str) -> Any:
    match wanted:
        case schema.Metadata():
            return _fit(value, wanted.type, key)
        case schema.StructType() if isinstance(value, dict):
            return _fit_table(value, wanted, key)
        case schema.DictType() if isinstance(value, dict):
            return {name: _fit(item, wanted.value_type, f"{key}.{name}") for name, item in value.items()}
        case schema.CollectionType():
            items = value if isinstance(value, list | tuple) else [value]
            return [_fit(item, wanted.item_type, f"{key}[{n}]") for n, item in enumerate(items)]
        case schema.TupleType() if isinstance(value, list | tuple) and len(value) == len(wanted.item_types):
            return [_fit(item, wanted.item_types[n], f"{key}[{n}]") for n, item in enumerate(value)]
        case schema.UnionType():
            return _fit_union(value, wanted, key)
        case schema.FloatType() | schema.IntType():
            number = _number(value, key)
            if number is not None and _within(number, wanted):
                return int(number) if isinstance(wanted, schema.IntType) else number
        case schema.BoolType() if plain_word(value) in _TRUTHS:
            return _TRUTHS[plain_word(value)]
        case schema.StrType() if isinstance(value, str):
            return value
        case schema.LiteralType() | schema.EnumType():
            for choice in _choices(wanted):
                if plain_word(choice) == plain_word(value):
                    return choice
        case schema.AnyType():
            return value
    shown = str(value).lower() if isinstance(value, bool) else repr(value)
    raise UserError(
        say("value.wrong", key=printable(key), value=printable(shown, 60), wanted=_describe(wanted))
    )


def _fit_table(table: dict[str, Any], wanted: schema.StructType, key: str) -> dict[str, Any]:
    prefix = f"{key}." if key else ""
    fields = {plain_word(field.encode_name): field for field in wanted.fields}
    fitted: dict[str, Any] = {}
    for name, value in table.items():
        field = fields.get(plain_word(name))
        if field is None and plain_word(name) == wanted.tag_field:
            fitted[plain_word(name)] = wanted.tag if plain_word(value) == plain_word(wanted.tag) else value
        elif field is None:
            guesses = difflib.get_close_matches(plain_word(name), fields, n=1)
            guess = say("value.guess", prefix=prefix, name=fields[guesses[0]].encode_name) if guesses else ""
            allowed = _list(field.encode_name for field in wanted.fields) or say("value.no_keys")
            shown = printable(f"{prefix}{name}", 80)  # in msgpack, a key need not be text
            raise UserError(say("value.unknown_key", shown=shown, guess=guess, allowed=allowed))
        elif field.encode_name in fitted:
            raise UserError(say("value.twice", prefix=prefix, name=field.encode_name))
        else:
            fitted[field.encode_name] = _fit(value, field.type, prefix + field.encode_name)
    for field in wanted.fields:
        if field.required and field.encode_name not in fitted:
            raise UserError(
                say("value.missing", prefix=prefix, name=field.encode_name, wanted=_describe(field.type))
            )
    return fitted


def _fit_union(value: Any, wanted: schema.UnionType, key: str) -> Any:
    if value is None and wanted.includes_none:
        return None
    options = [option for option in wanted.types if not isinstance(option, schema.NoneType)]
    if isinstance(value, dict):
        words = {(plain_word(name), plain_word(item)) for name, item in value.items()}
        tables = [option for option in options if isinstance(option, schema.StructType)]
        tagged = [table for table in tables if (table.tag_field, plain_word(table.tag)) in words]
        options = [*(tagged or tables)] or options
    errors = []
    for option in options:
        try:
            return _fit(value, option, key)
        except UserError as error:
            errors.append(error)
    raise errors[0]


def plain_word(value: object) -> str:
    return (
        re.sub(r"[-\s]+", "_", str(value).strip().lower()) if isinstance(value, str) else str(value).lower()
    )


def _number(value: object, key: str) -> float | None:
    if isinstance(value, str):
        if _MAYBE_THOUSANDS.fullmatch(text := value.strip()):
            whole, fraction = text.replace(",", ""), text.replace(",", ".")
            raise UserError(say("value.ambiguous", key=key, text=text, whole=whole, fraction=fraction))
        return parse_number(text)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if type(value) is int and abs(value) < 2**63 else None


def _within(number: float, wanted: schema.FloatType | schema.IntType) -> bool:
    return (
        (isinstance(wanted, schema.FloatType) or number == int(number))
        and (wanted.ge is None or number >= wanted.ge)
        and (wanted.gt is None or number > wanted.gt)
        and (wanted.le is None or number <= wanted.le)
        and (wanted.lt is None or number < wanted.lt)
    )


def _choices(wanted: schema.LiteralType | schema.EnumType) -> list[Any]:
    if isinstance(wanted, schema.LiteralType):
        return list(wanted.values)
    return [member.value for member in wanted.cls]


def _describe(wanted: schema.Type) -> str:
    match wanted:
        case schema.Metadata():
            return _describe(wanted.type)
        case schema.UnionType():
            return _describe(wanted.types[0])
        case schema.FloatType() | schema.IntType():
            noun = say("value.number") if isinstance(wanted, schema.FloatType) else say("value.whole_number")
            if wanted.ge is not None and wanted.le is not None:
                return say("value.range", noun=noun, low=wanted.ge, high=wanted.le)
            bounds = {"at_least": wanted.ge, "above": wanted.gt, "at_most": wanted.le, "below": wanted.lt}
            named = [f"{say(f'value.{key}')} {bound:g}" for key, bound in bounds.items() if bound is not None]
            limits = say("value.and").join(named)
            return say("value.limited", noun=noun, limits=limits) if limits else noun
        case schema.LiteralType() | schema.EnumType():
            choices = [repr(choice) for choice in _choices(wanted)]
            return say("value.choice", choices=_list(choices)) if len(choices) > 1 else choices[0]
        case schema.BoolType():
            return say("value.truth")
        case schema.StrType():
            return say("value.text")
        case schema.TupleType():
            return say("value.values", count=len(wanted.item_types))
        case schema.CollectionType():
            return say("value.list", item=_describe(wanted.item_type))
        case schema.StructType():
            return say("value.table_with", keys=_list(field.encode_name for field in wanted.fields))
        case schema.DictType():
            return say("value.table")
    return say("value.other")


def _list(words: Iterable[str]) -> str:
    return ", ".join(words)
