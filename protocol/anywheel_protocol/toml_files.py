"""Reads TOML files as people save them, into msgspec Structs."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

from anywheel_protocol.decoding import decode
from anywheel_protocol.errors import UserError
from anywheel_protocol.text import printable
from anywheel_protocol.typed_values import to_struct

T = TypeVar("T")

_MAX_BYTES = 16 * 2**20

# What a line that TOML refuses looks like, and how to mend it.
_SLIPS = (
    (r"^(```|~~~)", "Remove the fence lines that were copied with the text."),
    (r"[\u2018\u2019\u201c\u201d\u00ab\u00bb]", 'Use straight quotes ("), not curly ones.'),
    (r"[\u2212\u2013]", "Use a plain hyphen (-) as the minus sign."),
    (r"=\s*[-+]?\d[\d.]*,\d", "Write numbers with a decimal point and no comma, such as 0.5 or 1200."),
    (r"=\s*[-+]?\.\d", "Put a 0 before the decimal point, such as 0.5."),
    (
        r"(?i)=\s*(?!(?-i:true|false))(true|false|yes|no|on|off)\s*(#|$)",
        "Write true or false, in lower case.",
    ),
    (r"=\s*[-+]?[\d.]+\s*[^\d\s.#]", "Write the number alone, with no unit."),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", 'Put words in quotes, such as "word".'),
    (r"^[^=#]*:", "Write key = value, with an equals sign."),
)


def load_toml(path: Path, kind: type[T]) -> T:
    """Any fault is a UserError that names the file, the key or line, and what is allowed."""
    return parse_toml(read_text(path), kind, path)


def read_text(path: Path) -> str:
    """The text in whatever encoding it was saved, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file's name and place.") from None
    if len(data) > _MAX_BYTES or (text := decode(data)) is None:
        raise UserError(f"{path}: this is not a plain text file. Save it as plain text, in UTF-8.")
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
            cure = "It is already given above; keep one of the two."
        else:
            cure = next((cure for slip, cure in _SLIPS if re.search(slip, line)), f"{cause}.")
        raise UserError(f"line {number} is not valid TOML: `{printable(line, 80)}`. {cure}") from None
