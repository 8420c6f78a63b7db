"""Describes what programs are written against: the commands, and the Python names.

Run as a program, it prints the commands. That needs a process of its own, since a command takes over signals.
"""

import contextlib
import inspect
import json
import math
import sys
from pathlib import PurePath
from unittest import mock


def describe_commands():
    """Each command that `anywheel` reaches, with its options by flag and its arguments by position."""
    described = {}

    def add(name, command):
        for word, inner in getattr(command, "commands", {}).items():
            if not inner.hidden:
                add(f"{name} {word}", inner)
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        described[name] = {f"argument {place}": _parameter(each) for place, each in enumerate(arguments)}
        for option in command.params:
            if option not in arguments and not option.hidden:
                described[name] |= {flag: _parameter(option) for flag in option.opts}
                described[name] |= {flag: {"opposite of": option.opts[0]} for flag in option.secondary_opts}

    top = _parser_for("--help")
    for word, listed in top.commands.items():
        parser = _parser_for(word)
        add(word, listed if hasattr(parser, "commands") else parser)
    return described


def _parser_for(word):
    """The click or typer command that `anywheel WORD` hands its arguments to."""
    import click
    import typer

    from anywheel.cli import main

    with (
        mock.patch.object(sys, "argv", ["anywheel", word]),
        mock.patch.object(click.Command, "main", autospec=True, return_value=0) as by_click,
        mock.patch.object(typer.Typer, "__call__", autospec=True) as by_typer,
        contextlib.suppress(SystemExit),
    ):
        main()
    return (
        by_click.call_args.args[0] if by_click.called else typer.main.get_command(by_typer.call_args.args[0])
    )


def _parameter(parameter):
    is_flag, default = getattr(parameter, "is_flag", False), parameter.default
    if type(default).__name__ == "Sentinel":  # click's mark for no default
        default = False if is_flag else None
    elif default == math.inf:  # another way to write "no limit"
        default = None
    if hasattr(parameter, "type_descriptor"):  # typer
        choices, limits = parameter.type_descriptor.choices, parameter
    else:
        choices, limits = getattr(parameter.type, "choices", None), parameter.type
    facts = {
        "is_flag": is_flag,
        "repeats": parameter.multiple,
        "required": parameter.required,
        "default": str(default) if isinstance(default, PurePath) else default,
        "choices": {getattr(choice, "value", choice): True for choice in choices or ()},
        "min": getattr(limits, "min", None),
        "max": getattr(limits, "max", None),
        "variable": parameter.envvar,
    }
    always = ("is_flag", "required", "default")
    return {key: fact for key, fact in facts.items() if key in always or fact not in (None, {})}


def describe_name(value):
    """A constant's value; a function's parameters; or those of a class, with its bases and members."""
    if type(value) in (str, int, float):
        return {"value": value}
    if inspect.isclass(value):
        members = {
            name: describe_name(getattr(value, name)) if inspect.isroutine(getattr(value, name)) else {}
            for base in value.__mro__
            if base.__module__.startswith("anywheel")
            for name in vars(base)
            if not name.startswith("_") or name in ("__call__", "__enter__", "__iter__", "__str__")
        }
        bases = {base.__name__: True for base in value.__mro__[1:-1] if not base.__name__.startswith("_")}
        return {"call": _parameters(value), "bases": bases, "members": members}
    return {"call": _parameters(value)} if inspect.isroutine(value) and callable(value) else {}


def _parameters(function):
    """By name: the position, unless it is keyword-only, and the default. Annotations are no promise."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception with no constructor of its own
        return {}
    described = {}
    for place, each in enumerate(parameters):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind)
        facts = described[stars or each.name] = {}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts["place"] = place
        if each.default is not each.empty:
            plain = each.default is None or type(each.default) in (str, int, float, bool)
            facts["default"] = each.default if plain else "an object"
        elif not stars:
            facts["required"] = True
    return described


if __name__ == "__main__":
    print(json.dumps(describe_commands()))
