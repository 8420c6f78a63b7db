"""Free drive: a car for each seat, and no rules."""

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Autopilot
from anywheel_renderer.drive.display import SEAT_COLOURS
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.drive.mode import Mode

_CONVOY_GAP_S = 1.5


class FreeDrive(Mode):
    def set_up(self) -> None:
        self.line_up(coloured=(self.drive.spec.seats or 1) > 1)
        if self.drive.spec.autopilot:
            for actor in self.drive.seated:
                self.engage_autopilot(actor)

    def line_up(self, *, coloured: bool) -> None:
        drive = self.drive
        if drive.spec.clear_laps:
            board_for(drive.spec, drive.world.name, drive.car).clear()
        for colour in SEAT_COLOURS[: drive.spec.seats or 1]:
            drive.add_seat(colour=colour if coloured else None)

    def engage_autopilot(self, actor: Actor) -> None:
        """Autopilots do not see each other, so they set off one after another."""
        actor.hand_to(Autopilot(wait_s=self.drive.seated.index(actor) * _CONVOY_GAP_S))
