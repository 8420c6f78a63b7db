"""Bytes from a micro:bit to values. Beginners write the programs, so every clear spelling is read."""

import re
from enum import Enum
from typing import NamedTuple

MAX_LINE_BYTES = 256

_FIELDS = ("x", "ab", "y", "both")
_NAMED_VALUE_LAPSES_NS = 2_500_000_000
_LARGEST_MG = 1e6

_LINE_END = re.compile(rb"[\r\n]")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?")
_NAME = re.compile(r"""["']?\b([^\W\d]\w*)["']?\s*[:=]""")
_REMOTE = re.compile(r"@([A-Za-z0-9]{1,8}),(.+)")
_GREETING = re.compile(r"#anywheel,1,(bridge|remote),([0-9]{1,3})(?:,([A-Za-z0-9]{1,8}))?")
_TRUTHS = {"true": 1.0, "false": 0.0}


class Line(NamedTuple):
    x: float  # mg
    ab: int  # 1 for B, -1 for A
    y: float | None = None
    both: bool | None = None  # None from a program that does not send it
    starts_round: bool = True  # False for the later lines of a program that sends one value a line
    remote: str = ""  # its name, if the line came through a bridge


class Greeting(NamedTuple):
    """What a board with the radio on says of itself."""

    role: str
    group: int
    name: str


class Fault(Enum):
    """Why a line was skipped. The value is the key of its hint."""

    GARBLED = "hint.garbled"
    NO_NEWLINE = "hint.no_newline"
    UNKNOWN_NAME = "hint.unknown_name"
    BAD_BUTTONS = "hint.bad_buttons"
    PROGRAM_STOPPED = "hint.program_stopped"


class LineReader:
    """Reads one opening of a port. It never holds more than one line's worth of bytes."""

    def __init__(self) -> None:
        self._partial = b""
        self._skipping = True  # the port may have been opened in mid-line
        self._named: dict[str, tuple[float, int]] = {}

    def feed(self, data: bytes, now_ns: int) -> list[Line | Greeting | Fault]:
        *lines, self._partial = _LINE_END.split(self._partial + data)
        results: list[Line | Greeting | Fault] = []
        for line in lines:
            skip, self._skipping = self._skipping, False
            if b"<DAPLink:" in line:
                # The USB chip dropped bytes here, so what comes next is the tail of some later line.
                self._skipping = True
                results.append(Fault.GARBLED)
            elif len(line) > MAX_LINE_BYTES:
                results.append(Fault.NO_NEWLINE)
            elif not skip and (text := line.strip(b"\0 \t")):
                results.append(self._parse(text.decode("utf-8", "replace"), now_ns))
        if len(self._partial) > MAX_LINE_BYTES:
            self._partial, self._skipping = b"", True
            results.append(Fault.NO_NEWLINE)
        return results

    def _parse(self, text: str, now_ns: int) -> Line | Greeting | Fault:
        if greeting := _GREETING.fullmatch(text):
            return Greeting(greeting[1], int(greeting[2]), greeting[3] or "")
        if remote := _REMOTE.fullmatch(text):
            line = _listed(remote[2].lower())
            return line._replace(remote=remote[1].upper()) if isinstance(line, Line) else line
        if text.startswith("Traceback"):
            return Fault.PROGRAM_STOPPED
        text = text.lower().replace("\u2212", "-")
        if text[0] + text[-1] in ("()", "[]", "{}", '""', "''"):
            text = text[1:-1].strip()
        before, *named = _NAME.split(text)
        if named and not before.strip():
            return self._parse_named(named[0::2], named[1::2], now_ns)
        return _listed(text)

    def _parse_named(self, names: list[str], words: list[str], now_ns: int) -> Line | Fault:
        """A line such as `x:123` changes that value, and the others stay for as long as they are repeated."""
        given = {}
        for name, word in zip(names, words, strict=True):
            if name in _FIELDS:
                value = _number(word.rstrip(",;| \t"))
                if value is None:
                    return Fault.GARBLED
                given[name] = value
        if not given:
            return Fault.UNKNOWN_NAME
        recent = {
            name: v for name, (v, at_ns) in self._named.items() if now_ns - at_ns < _NAMED_VALUE_LAPSES_NS
        }
        line = _line(recent | given, starts_round="x" in given or "x" not in recent)
        if isinstance(line, Line):
            self._named.update((name, (value, now_ns)) for name, value in given.items())
        return line


def _listed(text: str) -> Line | Fault:
    # Decimal commas are clear only where something else separates the values.
    separator = next((mark for mark in ";|\t," if mark in text and (mark != "\t" or "," not in text)), None)
    words = text.removesuffix(separator or "").split(separator)
    values = [value for word in words if (value := _number(word)) is not None]
    if len(values) != len(words) or not 2 <= len(values) <= len(_FIELDS):
        return Fault.GARBLED
    return _line(dict(zip(_FIELDS, values, strict=False)), starts_round=True)


def _number(word: str) -> float | None:
    word = word.strip().replace(",", ".")
    if not _NUMBER.fullmatch(word):
        return _TRUTHS.get(word)
    return max(-_LARGEST_MG, min(_LARGEST_MG, float(word)))


def _line(values: dict[str, float], starts_round: bool) -> Line | Fault:
    ab, both = values.get("ab", 0.0), values.get("both")
    if ab not in (-1, 0, 1) or both not in (None, 0, 1):
        return Fault.BAD_BUTTONS
    return Line(
        values.get("x", 0.0), int(ab), values.get("y"), None if both is None else both == 1, starts_round
    )
