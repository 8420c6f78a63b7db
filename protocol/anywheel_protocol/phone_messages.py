"""The JSON messages between a phone and the hub."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from anywheel_protocol.messages import Count, Finite, Identifier

Prompt = Literal["start", "drive", "still_there", "next", "be_ready", "wait", "missed", "paused", "join"]


class Hello(Struct, tag_field="type", tag="hello"):
    code: str
    id: Identifier  # kept by the phone, and never published
    name: str = ""
    v: Literal[1] = 1


class PhoneSample(Struct, tag_field="type", tag="sample"):
    token: str
    seq: Count
    x: Finite
    y: Finite
    tilt: tuple[Finite, Finite] | None = None
    held: Sequence[str] = ()
    presses: dict[str, Count] = {}  # running totals
    v: Literal[1] = 1
    busy: bool = False  # its owner is setting it up, so its seat is kept for a while


class Welcome(Struct, tag_field="type", tag="welcome"):
    token: str
    v: Literal[1] = 1


class Refused(Struct, tag_field="type", tag="refused"):
    reason: str
    v: Literal[1] = 1


class PhoneRound(Struct):
    """Where a phone stands while a program plays in rounds."""

    held: bool
    final: bool
    starts_in_s: float | None = None
    go_in_s: float | None = None  # while the program counts the start down
    rounds_ahead: int | None = None  # for one that waits: how many will be called before its own


class PhoneResult(Struct):
    """A phone's last result in a round, and its standing in the day."""

    round: int
    final: bool
    place: int | None
    of: int | None
    seconds: float | None
    best_s: float | None
    rank: int | None
    ranked: int  # how many have a rank
    champion: bool


class PhoneStatus(Struct, tag_field="type", tag="status"):
    seat: int | None
    queue_place: int | None  # 1 is next
    turn_left_s: float | None
    seq: int  # of the newest sample applied
    speed_mps: float
    rumble: float
    v: Literal[1] = 1
    prompt: Prompt | None = None  # what its owner should do next
    idle_left_s: float | None = None
    name: str = ""
    short_name: str = ""
    round: PhoneRound | None = None
    result: PhoneResult | None = None


class Discover(Struct, tag_field="type", tag="discover"):
    """UDP only, usually broadcast. It is padded, since no answer is longer than its question."""

    seq: Count = 0
    v: Literal[1] = 1


class HubHere(Struct, tag_field="type", tag="hub"):
    name: str
    port: int
    seq: int  # the question's, so that a phone can time the round trip
    v: Literal[1] = 1


FromPhone = Hello | PhoneSample
ToPhone = Welcome | Refused | PhoneStatus | HubHere
