"""What a scene gives the shell: rules that never draw, and a view whose drawing never changes them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from anywheel_protocol import Feedback, Reading, Vehicle
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.shell.display import Events
from anywheel_renderer.shell.menu import Entry


class Game(Protocol):
    name: str
    """Its entry in `SCENES`."""
    step_hz: int
    """A multiple of 60."""
    telemetry_columns: Sequence[str]

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        """Take the controls that hold for the steps of this frame."""

    def remember(self) -> None:
        """Called before a frame's last step: keep what the view needs to draw between the two."""

    def step(self) -> None: ...

    def restart(self) -> None:
        """Esc: begin the scene again."""

    def recover(self) -> None:
        """R: get out of trouble and carry on."""

    def feedback(self) -> Sequence[Feedback]: ...

    def telemetry(self) -> Sequence[float]: ...

    def stats(self) -> dict[str, object]: ...


@runtime_checkable
class HasVehicles(Protocol):
    """A game may also tell the hub how its seats' vehicles are doing."""

    def vehicles(self) -> Sequence[Vehicle]:
        """Called after a frame's steps. The shell fills in `scene` and `time_s`."""


@dataclass(frozen=True, slots=True)
class Frame:
    target: Target
    hud: Hud
    reading: Reading
    hub_info: Mapping[str, Any]
    between: float
    """From 0, at the state that `Game.remember` kept, to 1 at the present one."""
    elapsed_s: float
    """Simulated time since the last frame."""
    help_open: bool = False


class View(ABC):
    labels_inputs = False
    """It draws an input label for each seat, so the shell draws none."""
    hints = True
    """Without a legend, the shell names the help and the menu for the first seconds."""
    shows_legend = True
    """The shell keeps the active input's controls along the bottom, `overlay.LEGEND_HEIGHT` high."""
    live = True
    """It has a hub, so the shell offers the choice of input and the other scenes."""
    takes_events = False
    """The keys and the mouse go to `take`, and neither to the hub nor to the shell's small menu."""

    @abstractmethod
    def draw(self, frame: Frame) -> None:
        """Fill the target, and leave the HUD begun on the whole of it."""

    @abstractmethod
    def controls(self) -> Sequence[tuple[str, str]]:
        """The keyboard's rows in the help and the legend: buttons or keys, and the phrase for what they do.

        Other devices have one phrase each, named after their kind in the scene's section.
        """

    def next_camera(self) -> None:
        return

    def menu(self) -> Sequence[Entry]:
        """Its own entries, above the other scenes."""
        return ()

    def take(self, events: Events) -> None:
        return

    def click(self, x: float, y: float) -> None:
        """A left click, as shares of the picture's width and height from the top left."""
        return

    def drop(self, path: Path) -> None:
        """A file was dropped on the window."""
        return

    def close(self) -> None:
        return
