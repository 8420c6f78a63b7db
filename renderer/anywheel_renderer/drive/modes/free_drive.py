"""Free drive: a car for each seat, and no rules unless the beginner's level is asked for."""

from functools import cached_property

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Autopilot
from anywheel_renderer.drive.display import SEAT_COLOURS, Display
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.racing.course import Course
from anywheel_renderer.drive.racing.marshal import Marshal
from anywheel_renderer.drive.racing.racing_line import RacingLine
from anywheel_renderer.drive.racing.tracking import Progress, Roaming, Tracker
from anywheel_renderer.physics.controls import Controls

_CONVOY_GAP_S = 1.5


class FreeDrive(Mode):
    def set_up(self) -> None:
        self.line_up(coloured=(self.drive.spec.seats or 1) > 1)
        for actor in self.drive.seated:
            if self.drive.spec.autopilot:
                self.engage_autopilot(actor)
            elif self.drive.spec.beginner:
                self.look_after(actor)

    @cached_property
    def marshal(self) -> Marshal:
        return Marshal(self.drive)

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        return self.marshal.govern(actor, asked)

    def stepped(self) -> None:
        self.marshal.stepped()

    def restart(self) -> None:
        super().restart()
        for actor in list(self.marshal.charges):
            self.look_after(actor)

    def put_back(self, actor: Actor) -> None:
        if actor in self.marshal.charges:
            self.marshal.put_back(actor)
        else:
            super().put_back(actor)

    def display(self) -> Display:
        return Display(guides=self.marshal.guides())

    def look_after(self, actor: Actor) -> None:
        """From where it stands: round the lap if drives start on one, and else on whichever streets."""
        tracker: Tracker = Progress(actor, self._lap) if self._lap else Roaming(actor)
        self.marshal.look_after(tracker, beginner=self.drive.spec.beginner)

    @cached_property
    def _lap(self) -> RacingLine | None:
        world = self.drive.world
        start = world.start_at(self.drive.spec.at)
        s, offset_m = world.route.from_world(start.x, start.y)
        on_lap = world.timed and abs(offset_m) < world.route.width(s) / 2
        return RacingLine(Course.lap_of(world)) if on_lap else None

    def line_up(self, *, coloured: bool) -> None:
        drive = self.drive
        if drive.spec.clear_laps:
            board_for(drive.spec, drive.world.name, drive.car).clear()
        for colour in SEAT_COLOURS[: drive.spec.seats or 1]:
            drive.add_seat(colour=colour if coloured else None)

    def engage_autopilot(self, actor: Actor) -> None:
        """Autopilots do not see each other, so they set off one after another."""
        self.marshal.release(actor)
        actor.hand_to(Autopilot(wait_s=self.drive.seated.index(actor) * _CONVOY_GAP_S))
