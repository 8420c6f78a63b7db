"""An element of a file, whose faults are reported with its line."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

LARGEST = 1e8
T = TypeVar("T")


@dataclass(eq=False)
class Node:
    tag: str
    attributes: dict[str, str]
    file: str
    line: int
    children: list["Node"] = field(default_factory=list)

    def fault(self, phrase: str, **values: object) -> UserError:
        words = {key: printable(str(value), 200) for key, value in {"tag": self.tag, **values}.items()}
        return UserError(
            say("xosc.on_line", file=self.file, line=self.line, fault=say(f"xosc.{phrase}", **words))
        )

    def refusal(self, name: str | None = None) -> UserError:
        """Of this element, or of the value of one of its attributes."""
        return self.fault(
            "unsupported", what=f'{self.tag} {name}="{self.attributes[name]}"' if name else self.tag
        )

    def all(self, *path: str) -> Iterator["Node"]:
        for child in self.children:
            if child.tag == path[0]:
                yield from child.all(*path[1:]) if path[1:] else (child,)

    def find(self, *path: str) -> "Node | None":
        return next(self.all(*path), None)

    def need(self, *path: str) -> "Node":
        if found := self.find(*path):
            return found
        raise self.fault("no_child", child=path[-1])

    def within(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.within()

    @property
    def choice(self) -> "Node":
        """Its one child, where the format offers several."""
        if len(self.children) != 1:
            raise self.fault("one_child")
        return self.children[0]

    def reader(self, table: Mapping[str, Callable[..., T]]) -> Callable[..., T]:
        if self.tag not in table:
            raise self.refusal()
        return table[self.tag]

    def allow_only(self, *tags: str) -> None:
        if other := next((child for child in self.children if child.tag not in tags), None):
            raise other.refusal()

    def text(self, name: str, default: str | None = None) -> str:
        value = self.attributes.get(name, default)
        if value is None:
            raise self.fault("no_attribute", name=name)
        return value.strip()

    def number(self, name: str, default: float | None = None) -> float:
        if default is not None and name not in self.attributes:
            return default
        value = parse_number(self.text(name))
        if value is None or abs(value) > LARGEST:
            raise self.fault("not_a_number", name=name, text=self.text(name))
        return value

    def word(self, name: str, known: Collection[str], default: str | None = None) -> str:
        if (value := self.text(name, default)) not in known:
            raise self.refusal(name)
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        if (value := self.text(name, str(default)).lower()) not in ("true", "false", "1", "0"):
            raise self.refusal(name)
        return value in ("true", "1")
