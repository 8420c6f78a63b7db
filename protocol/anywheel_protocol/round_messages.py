"""The arguments of the commands that run rounds, and the day's board as `info` gives it."""

from typing import Annotated

from msgspec import Meta, Struct

from anywheel_protocol.messages import MAX_HUB_SEATS, Count, Identifier

BEGINNER = "beginner"  # the mark of a time that was set with a beginner's help

Seconds = Annotated[float, Meta(ge=0, le=1e6)]
Place = Annotated[int, Meta(ge=1, le=1000)]
SeatCount = Annotated[int, Meta(ge=1, le=MAX_HUB_SEATS)]
Marks = Annotated[list[Annotated[str, Meta(max_length=32)]], Meta(max_length=4)]


class CallRound(Struct):
    """Asks for the players of the next round. It lapses unless repeated."""

    contest: Identifier  # times compare only within one
    after: Count = 0  # the round that is over, whose seats are released
    seats: SeatCount | None = None


class HoldRound(Struct):
    """Says that a round is under way. It lapses unless repeated, and restores the round in a new hub."""

    contest: Identifier
    number: Count
    players: Annotated[list[str | None], Meta(min_length=1, max_length=MAX_HUB_SEATS)]  # sources, by seat
    final: bool = False
    go_in_s: Seconds | None = None  # while the start is counted down


class GiveResult(Struct):
    """A source's result. Within a round it counts once, however often it is sent, and releases the seat."""

    source: str
    contest: Identifier
    seconds: Seconds | None = None  # None for one who did not finish
    round: Count = 0
    place: Place | None = None
    of: Place | None = None
    marks: Marks = []


class Standing(Struct, frozen=True):
    """One player's best time of the day."""

    player: str
    name: str
    short_name: str
    kind: str  # of source, or "wheel" for a gamepad that is one
    seconds: float
    marks: tuple[str, ...] = ()


class DayBoard(Struct, frozen=True):
    """`results` in `info`."""

    contest: str = ""
    standings: tuple[Standing, ...] = ()  # the fastest first
    champion: Standing | None = None  # of the last final, with the time that won it
    rounds: int = 0  # played today, without the finals
    final_next: bool = False
    final_wanted: bool = False  # by the host
    automatic_finals: bool = True
    has_earlier_day: bool = False


RoundCommand = CallRound | HoldRound | GiveResult
COMMAND_NAMES = {CallRound: "call_round", HoldRound: "hold_round", GiveResult: "result"}
