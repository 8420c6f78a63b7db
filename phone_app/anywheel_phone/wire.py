"""The JSON of docs/reference/protocol.md, with the standard library alone."""

import json
from dataclasses import dataclass

_QUESTION_BYTES = 256  # a hub sends no answer that is longer than the question
_LARGEST_NUMBER = 1e15
_LONGEST_TEXT = 64


@dataclass(frozen=True)
class Welcome:
    token: str


@dataclass(frozen=True)
class Refused:
    reason: str


@dataclass(frozen=True)
class Round:
    held: bool = False
    final: bool = False
    starts_in_s: float | None = None
    go_in_s: float | None = None
    rounds_ahead: int | None = None


@dataclass(frozen=True)
class Result:
    round: int
    place: int | None = None
    of: int | None = None
    seconds: float | None = None
    rank: int | None = None
    ranked: int = 0
    champion: bool = False


@dataclass(frozen=True)
class Status:
    seat: int | None = None
    queue_place: int | None = None
    turn_left_s: float | None = None
    speed_mps: float = 0.0
    rumble: float = 0.0
    prompt: str = ""  # an older hub gives none
    idle_left_s: float | None = None
    name: str = ""
    short_name: str = ""
    round: Round | None = None  # only during heats
    result: Result | None = None


@dataclass(frozen=True)
class HubHere:
    name: str
    port: int
    seq: int | None


FromHub = Welcome | Refused | Status | HubHere


def encode(kind: str, **fields: object) -> bytes:
    return json.dumps({"v": 1, "type": kind, **fields}, separators=(",", ":"), allow_nan=False).encode()


def discover(seq: int) -> bytes:
    return encode("discover", seq=seq).ljust(_QUESTION_BYTES)


def decode(data: bytes) -> FromHub | None:
    """None for anything that is not a hub's message."""
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or fields.get("v") != 1:
        return None
    match fields:
        case {"type": "welcome", "token": str(token)}:
            return Welcome(token)
        case {"type": "refused", "reason": str(reason)}:
            return Refused(printable(reason))
        case {"type": "hub", "name": str(name), "port": int(port)} if 1 <= port <= 65535:
            return HubHere(printable(name), int(port), _count(fields.get("seq")))
        case {"type": "status"}:
            return Status(
                _count(fields.get("seat")),
                _count(fields.get("queue_place")),
                _number(fields.get("turn_left_s")),
                _number(fields.get("speed_mps")) or 0.0,
                _number(fields.get("rumble")) or 0.0,
                _text(fields.get("prompt")),
                _number(fields.get("idle_left_s")),
                _text(fields.get("name")),
                _text(fields.get("short_name")),
                _round(fields.get("round")),
                _result(fields.get("result")),
            )
    return None


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in text[:_LONGEST_TEXT])


def _round(fields: object) -> Round | None:
    if not isinstance(fields, dict):
        return None
    return Round(
        fields.get("held") is True,
        fields.get("final") is True,
        _number(fields.get("starts_in_s")),
        _number(fields.get("go_in_s")),
        _count(fields.get("rounds_ahead")),
    )


def _result(fields: object) -> Result | None:
    if not isinstance(fields, dict):
        return None
    return Result(
        _count(fields.get("round")) or 0,
        _count(fields.get("place")),
        _count(fields.get("of")),
        _number(fields.get("seconds")),
        _count(fields.get("rank")),
        _count(fields.get("ranked")) or 0,
        fields.get("champion") is True,
    )


def _text(value: object) -> str:
    return printable(value) if isinstance(value, str) else ""


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < _LARGEST_NUMBER else None


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < _LARGEST_NUMBER else None
