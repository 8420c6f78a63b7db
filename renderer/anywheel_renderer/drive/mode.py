"""The interface of a mode, which gives a drive its actors, its rules and its words."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.round_messages import RoundCommand
from anywheel_renderer.drive import modes
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.worlds import world_for
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.world.world import World

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive


class Mode(ABC):
    """Only `set_up` must be written. A mode reads no clock and no unseeded randomness."""

    task_state: TaskState | None = None
    """How far a task has come, in the mode that runs one."""
    finished = False
    """True ends the run."""

    def __init__(self, drive: "Drive") -> None:
        self.drive = drive

    def load_world(self, *, quiet: bool) -> World:
        """`quiet` prints no progress."""
        return world_for(self.drive.spec, quiet=quiet)

    @abstractmethod
    def set_up(self) -> None:
        """Add the first actors, among them a car for each seat."""

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        """Follow the hub, once a frame. A seat's reset button puts its car back on the road."""
        for actor, seat in self.seats(reading):
            if seat.presses.get("reset") or (actor.needs_reset and seat.presses.get("action")):
                self.put_back(actor)

    def hub_commands(self) -> Sequence[RoundCommand]:
        """What to tell the hub. It is asked five times a second, while there is one."""
        return ()

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        """What reaches an actor's body of what its controller asks for, before each step."""
        return asked

    def steers(self, actor: Actor) -> bool:
        """Whether `govern` has taken the steering from its driver, whose wheel must then not be turned."""
        return False

    def stepped(self) -> None:
        """Follow the step that has just been taken."""
        return

    def restart(self) -> None:
        """Esc: set the cones up again, and put every actor back at its start."""
        self.drive.reset_cones()
        for actor in self.drive.actors:
            actor.restart(keep_times=True)

    def recover(self) -> None:
        """R: put the first seat's car back on the road, and any other that is stranded."""
        for actor in self.drive.actors:
            if actor.profile.seat == 0 or actor.needs_reset:
                self.put_back(actor)

    def put_back(self, actor: Actor) -> None:
        """On the road, at its driver's wish."""
        actor.recover()

    def display(self) -> Display:
        """What the screen shows for this mode just now."""
        return Display()

    def recorded_spec(self) -> DriveSpec:
        """What a replay sets the drive up from."""
        return self.drive.spec

    def stats(self) -> dict[str, object]:
        """Keys to add to `--stats`."""
        return {}

    def seats(self, reading: Reading) -> list[tuple[Actor, SeatState]]:
        """Each seat's car, with the state of that seat."""
        return [(actor, reading.seat(number)) for number, actor in enumerate(self.drive.seated)]


def mode_for(spec: DriveSpec) -> type[Mode]:
    if spec.staged:
        from anywheel_renderer.drive.scenarios.staged import Staged  # which is a Mode

        return Staged
    name = modes.mode_name(spec)
    if name not in modes.MODES:
        raise UserError(say("drive.no_mode", name=spec.mode, modes=", ".join(modes.MODES)))
    if (name == "task") != bool(spec.task or spec.scenario):
        raise UserError(say("drive.mode_and_task"))
    module, _, subclass = ("scenario.ScenarioMode" if spec.runs_scenario else modes.MODES[name]).partition(
        "."
    )
    mode: type[Mode] = getattr(import_module(f"{modes.__name__}.{module}"), subclass)
    return mode
