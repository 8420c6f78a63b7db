"""What a mode asks the screen to show, as plain data."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_renderer.best_laps import Lap
from anywheel_renderer.drive.racing.state import CourseMap, Guide, RaceState
from anywheel_renderer.drive.racing.time_trial_state import TimeTrialState
from anywheel_renderer.drive.scenarios.state import Number, ScenarioState

SEAT_COLOURS = ("#e8482a", "#2f7de1", "#ffc93c", "#35b56a", "#a971ff", "#ff7ac8", "#2fd5d5", "#eef2fa")
"""Red, blue, yellow, green, purple, pink, turquoise and white."""

Text = Annotated[str, Meta(max_length=2000)]
Share = Annotated[float, Meta(ge=-1e7, le=1e7)]


class Panel(Struct, frozen=True):
    """A figure in the corner, in the place of the lap times."""

    title: Text
    figure: Text
    done: Share | None = None
    """From 0 to 1, shown as a bar."""
    footnote: Text = ""


class Card(Struct, frozen=True):
    """A message in the middle, on the screen or in a headset. With no body, it is one large word."""

    title: Text
    caption: Text = ""
    body: Text = ""
    prompt: Text = ""
    held: Share = 0.0
    """From 0 to 1, shown as a bar under the prompt."""
    alarm: bool = False


class Prop(Struct, frozen=True):
    """A sign, a signal or a marking that changes, and so is no part of the world."""

    kind: Literal["lane signs", "signals", "arrow"]
    position: tuple[Number, Number, Number]
    yaw: Number
    road_width_m: Number
    face: int | None = None
    """The lane that the signs point to, or 1 while the signals are red."""


class Board(Struct, frozen=True):
    """What an open day tells its onlookers."""

    driven: tuple[bool, ...]
    """For each seat, whether a visitor drives its car."""
    best_laps: tuple[Lap, ...]


class Heat(Struct, frozen=True):
    """Where an open day's heats stand. The hub says who is called and who is next, and keeps the board."""

    calling: bool = False
    """The next heat is being called, and the race on the screen is the rivals' own."""
    final: bool = False
    beginners: tuple[bool, ...] = ()
    """For each seat during the call, whether its holder would race on the beginner's level."""


class Display(Struct, frozen=True):
    panel: Panel | None = None
    card: Card | None = None
    notice: str = ""
    """One line near the bottom."""
    props: tuple[Prop, ...] = ()
    board: Board | None = None
    undisturbed: bool = False
    """The driver is shown no hints, invitations, turns or news of laps."""
    race: RaceState | None = None
    course: CourseMap | None = None
    guides: tuple[Guide, ...] = ()
    heat: Heat | None = None
    time_trial: TimeTrialState | None = None
    scenario: ScenarioState | None = None
    paused: bool = False
    """The drive stands still, and makes no sound."""

    def guide_of(self, actor: int) -> Guide | None:
        for guide in self.guides:
            if guide.actor == actor:
                return guide
        return None
