"""Reads TOML files as people save them, into msgspec Structs."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

from anywheel_plumbing.decoding import decode
from anywheel_plumbing.errors import UserError
from anywheel_plumbing.phrases import say
from anywheel_plumbing.text import printable
from anywheel_plumbing.typed_values import to_struct

T = TypeVar("T")

_MAX_BYTES = 16 * 2**20

# What a line that TOML refuses looks like, and the phrase that says how to mend it.
_SLIPS = (
    (r"^(```|~~~)", "toml.fence"),
    (r"[\u2018\u2019\u201c\u201d\u00ab\u00bb]", "toml.curly_quotes"),
    (r"[\u2212\u2013]", "toml.minus"),
    (r"=\s*[-+]?\d[\d.]*,\d", "toml.comma"),
    (r"=\s*[-+]?\.\d", "toml.no_zero"),
    (r"(?i)=\s*(?!(?-i:true|false))(true|false|yes|no|on|off)\s*(#|$)", "toml.truth"),
    (r"=\s*[-+]?[\d.]+\s*[^\d\s.#]", "toml.unit"),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", "toml.no_quotes"),
    (r"^[^=#]*:", "toml.colon"),
)


class Unreadable(UserError):
    """The file could not be opened, so the message quotes none of it."""


def load_toml(path: Path, kind: type[T]) -> T:
    """Any fault is a UserError that names the file, the key or line, and what is allowed."""
    return parse_toml(read_text(path), kind, path)


def read_text(path: Path) -> str:
    """The text in whatever encoding it was saved, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(say("toml.unreadable", path=path, reason=error.strerror)) from None
    if len(data) > _MAX_BYTES or (text := decode(data)) is None:
        raise UserError(say("toml.not_text", path=path))
    return text.replace("\u00a0", " ")


def parse_toml(text: str, kind: type[T], path: Path) -> T:
    """`path` is only for the messages."""
    try:
        return to_struct(_parse(text), kind)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _parse(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1].strip()[:200]
        cause = str(error).partition(" (at ")[0]
        if cause.startswith(("Cannot overwrite", "Cannot declare")):
            cure = say("toml.twice")
        else:
            cure = next((say(cure) for slip, cure in _SLIPS if re.search(slip, line)), f"{cause}.")
        raise UserError(say("toml.invalid", number=number, line=printable(line, 80), cure=cure)) from None
