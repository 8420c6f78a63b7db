"""Bytes from a board to values. Beginners write the programs, so every clear spelling is read."""

import math
import re
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from anywheel_hub.sources import serial_spellings as spellings
from anywheel_hub.sources.serial_names import named_values
from anywheel_plumbing.numbers import parse_number

MAX_LINE_BYTES = 256
MAX_NAMED_LINE_BYTES = 1024  # room for every channel that a device may have

_FIELDS = ("x", "ab", "y", "both")
_BUTTONS = {"a", "b", "ab"}
_AXES = ("x", "y", "z")
_NAMED_VALUE_LAPSES_NS = 2_500_000_000
_MOST_SENDERS = 64
_RESTART_PAUSE_NS = 250_000_000

_NAME_MARK = re.compile(rb"[:=]")
_NAME_JOINT = re.compile(r"[./_-]")
_CUT_SHORT = re.compile(rb"[:=] *[-+.0-9]+\Z")
_FRESH_START = re.compile(rb"[A-Za-z{>\0\xff]")
_LINE_END = re.compile(rb"[\r\n]")
_GREETING = re.compile(r"#anywheel,1,(bridge|remote),([0-9]{1,3})(?:,([A-Za-z0-9]{1,8}))?")
_QUESTION = re.compile(r"vehicle ?\? ?([0-9]{1,2})?", re.IGNORECASE)


class Line(NamedTuple):
    x: float  # mg
    ab: int  # 1 for B, -1 for A
    y: float | None = None
    both: bool | None = None  # None from a program that does not send it
    starts_round: bool = True  # False for the later lines of a program that sends one value a line
    remote: str = ""  # its name, if the line came through a bridge
    drives: bool = True  # False if the line has only channels, so that x, ab, y and both say nothing
    channels: Mapping[str, float] = {}  # the names of the board's own on this line; NaN for what is no number
    controls: Mapping[str, float] = {}  # the other names on it, as they were written


class Greeting(NamedTuple):
    """What a board with the radio on says of itself."""

    role: str
    group: int
    name: str


class Question(NamedTuple):
    """A board asks for news of a car."""

    seat: int | None  # None for its own


class Fault(Enum):
    """Why a line was skipped. The value is the key of its hint."""

    GARBLED = "hint.garbled"
    NO_NEWLINE = "hint.no_newline"
    UNKNOWN_NAME = "hint.unknown_name"
    NO_NUMBER = "hint.no_number"
    BAD_BUTTONS = "hint.bad_buttons"
    PROGRAM_STOPPED = "hint.program_stopped"


class LineReader:
    """Reads one opening of a port. It never holds more than one line's worth of bytes."""

    def __init__(self) -> None:
        self._partial = b""
        self._fed_ns = 0
        self._skipping = True  # the port may have been opened in mid-line
        self._senders: dict[str, _Sender] = {}  # by a remote's name; the board on the cable has none

    def feed(self, data: bytes, now_ns: int) -> list[Line | Greeting | Question | Fault]:
        results: list[Line | Greeting | Question | Fault] = []
        if self._has_restarted(data, now_ns):
            self._partial = b""
            results.append(Fault.GARBLED)
        self._fed_ns = now_ns if data else self._fed_ns
        *lines, self._partial = _LINE_END.split(self._partial + data)
        for line in lines:
            skip, self._skipping = self._skipping, False
            if b"<DAPLink:" in line:
                # The USB chip dropped bytes here, so what comes next is the tail of some later line.
                self._skipping = True
                results.append(Fault.GARBLED)
            elif _is_too_long(line):
                results.append(Fault.NO_NEWLINE)
            elif not skip and (result := self._parse(line, now_ns)):
                results.append(result)
        if _is_too_long(self._partial):
            self._partial, self._skipping = b"", True
            results.append(Fault.NO_NEWLINE)
        return results

    def _has_restarted(self, data: bytes, now_ns: int) -> bool:
        """A reset cuts `gas:800` short. With the greeting after it, `gas:8Ready` would pass for 8."""
        has_paused = now_ns - self._fed_ns >= _RESTART_PAUSE_NS
        return bool(has_paused and _CUT_SHORT.search(self._partial) and _FRESH_START.match(data))

    def _parse(self, line: bytes, now_ns: int) -> Line | Greeting | Question | Fault | None:
        if line.startswith(b"\0"):  # the board has started again, perhaps with another program
            self._senders.clear()
        text = line.strip(b"\0 \t").decode("utf-8", "replace")
        if text in ("", "None"):  # None is what `print(radio.receive())` says between messages
            return None
        if greeting := _GREETING.fullmatch(text):
            return Greeting(greeting[1], int(greeting[2]), greeting[3] or "")
        if question := _QUESTION.fullmatch(text):
            return Question(int(question[1]) if question[1] else None)
        if text.startswith("Traceback"):
            self._senders.clear()
            return Fault.PROGRAM_STOPPED
        remote, sent = spellings.unwrap(text)
        if remote not in self._senders:
            if len(self._senders) >= _MOST_SENDERS:
                self._senders.clear()
            self._senders[remote] = _Sender()
        result = self._senders[remote].read(sent, now_ns)
        return result._replace(remote=remote) if isinstance(result, Line) else result


class _Sender:
    """Reads the lines of one board, with what its earlier lines have said."""

    def __init__(self) -> None:
        self._named: dict[str, tuple[float, int]] = {}
        self._columns: list[str] = []

    def read(self, sent: str, now_ns: int) -> Line | Fault | None:
        """None for a title row, which names the values of the lines that follow."""
        text, named = spellings.tidy(sent), named_values(sent)
        if not named or _is_the_runtimes(sent, named):
            return self._read_controls(text, now_ns)
        controls = {name: value for name, value in named.items() if _is_control(_plain(name), value)}
        channels = {name: value for name, value in named.items() if name not in controls}
        if channels and ((words := spellings.named_words(text)) or controls):
            # `named_words` takes the end of gyro.x for x.
            ends = {_NAME_JOINT.split(name)[-1].lower() for name in channels} - {*map(_plain, controls)}
            words = {name: word for name, word in words.items() if name not in ends}
            numbers = named_values(sent, may_have_units=False) if controls else {}
            exact = {_plain(name): str(numbers[name]) for name in controls if not math.isnan(numbers[name])}
            line: Line | Fault | None = self._read_named(words | exact, now_ns)
        else:
            line = self._read_controls(text, now_ns)
        if not controls and isinstance(line, Fault):
            if all(map(math.isnan, channels.values())):
                return Fault.NO_NUMBER if line is Fault.UNKNOWN_NAME else line
            line = Line(0.0, 0, drives=False)
        return line._replace(channels=channels, controls=controls) if isinstance(line, Line) else line

    def _read_controls(self, text: str, now_ns: int) -> Line | Fault | None:
        if named := spellings.named_words(text):
            return self._read_named(named, now_ns)
        words = spellings.listed_words(text)
        if _is_title(words):
            self._columns = words
            return None
        cells = {name: word for name, word in zip(self._columns, words, strict=False) if word}
        buttons = {spellings.value_of(cells[name]) for name in _BUTTONS & cells.keys()}
        if cells and len(words) == len(self._columns) and buttons <= {-1, 0, 1}:
            row = self._read_named(cells, now_ns)
            return _with_cells(row, cells) if isinstance(row, Line) else row
        line = _listed(text)
        if isinstance(line, Line):
            self._columns = []  # they were another program's
        return line

    def _read_named(self, words: dict[str, str], now_ns: int) -> Line | Fault:
        """A line such as `x:123` changes that value, and the others stay for as long as they are repeated."""
        known = {name: word for name, word in words.items() if name in _FIELDS or _is_button(name, word)}
        if not known:
            return Fault.UNKNOWN_NAME
        if (given := _values(known)) is None:
            return Fault.GARBLED
        recent = {
            name: v for name, (v, at_ns) in self._named.items() if now_ns - at_ns < _NAMED_VALUE_LAPSES_NS
        }
        line = _line(recent | given, starts_round="x" in given or "x" not in recent)
        if isinstance(line, Line):
            self._named.update((name, (value, now_ns)) for name, value in given.items())
        return line


def _is_too_long(line: bytes) -> bool:
    most = MAX_NAMED_LINE_BYTES if _NAME_MARK.search(line, 0, MAX_LINE_BYTES) else MAX_LINE_BYTES
    return len(line) > most


@lru_cache(256)
def _plain(name: str) -> str:
    return spellings.tidy(name)


def _is_the_runtimes(sent: str, named: dict[str, float]) -> bool:
    """An empty radio packet, or the last line of a traceback."""
    return (sent[0] == "{" and list(named) == ["t", "s"]) or next(iter(named)).endswith("Error")


def _is_control(name: str, value: float) -> bool:
    return name in _FIELDS or (name in ("a", "b") and value in (0, 1))


def _with_cells(row: Line, cells: dict[str, str]) -> Line:
    numbers = {"_".join(name.split()): parse_number(word) for name, word in cells.items()}
    named = {name: value for name, value in numbers.items() if value is not None}
    controls = {name: value for name, value in named.items() if _is_control(name, value)}
    return row._replace(channels={it: named[it] for it in named if it not in controls}, controls=controls)


def _is_title(words: list[str]) -> bool:
    return "x" in words and bool(_BUTTONS & {*words}) and all(spellings.value_of(w) is None for w in words)


def _is_button(name: str, word: str) -> bool:
    return name in ("a", "b") and spellings.value_of(word) in (0, 1)


def _listed(text: str) -> Line | Fault:
    rest, buttons = spellings.split_buttons(text)
    words = spellings.listed_words(rest)
    if words[-1:] == [""]:
        words.pop()
    names, fewest = (_AXES, 1) if buttons else (_FIELDS, 2)
    values = _values(dict(zip(names, words, strict=False)) | buttons)
    if values is None or not fewest <= len(words) <= len(names):
        return Fault.GARBLED
    return _line(values, starts_round=True)


def _values(words: dict[str, str]) -> dict[str, float] | None:
    """None unless every word is a value."""
    values = {name: value for name, word in words.items() if (value := spellings.value_of(word)) is not None}
    return values if len(values) == len(words) else None


def _line(values: dict[str, float], starts_round: bool) -> Line | Fault:
    if "ab" not in values and ("a" in values or "b" in values):
        a, b = values.get("a", 0.0), values.get("b", 0.0)
        values = {"ab": b - a, "both": a * b} | values
    ab, both = values.get("ab", 0.0), values.get("both")
    if ab not in (-1, 0, 1) or both not in (None, 0, 1):
        return Fault.BAD_BUTTONS
    return Line(
        values.get("x", 0.0), int(ab), values.get("y"), None if both is None else both == 1, starts_round
    )
