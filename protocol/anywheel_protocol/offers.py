"""The choices that a program offers on the hub's dashboard. The hub shows them, and knows no meaning."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_CHOICES = 64

Key = Annotated[str, Meta(min_length=1, max_length=64)]
Words = dict[str, str]
"""The same text in each language, by its code."""


class Option(Struct, frozen=True):
    key: Key
    label: Words


class Choice(Struct, frozen=True):
    """The arguments of the command `describe_choice`."""

    key: Key
    group: Words
    label: Words
    options: list[Option]


class Button(Struct, frozen=True):
    key: Key
    label: Words
    question: Words = {}
    """If there is one, the host is asked it first."""


class Offer(Struct, frozen=True):
    """The arguments of the command `offer`. It lapses unless it is repeated."""

    chosen: Annotated[dict[Key, Key], Meta(max_length=MAX_CHOICES)] = {}
    """The choices on show, in order, each with its present option."""
    buttons: list[Button] = []
    status: Words = {}
    trouble: Words = {}


class Request(Struct, frozen=True):
    """The arguments of the command `choose`: a choice with one of its options, or a button."""

    key: Key
    option: Key | None = None
