"""What a replay needs to set a scenario's drive up. All the rest is in the recording."""

import msgspec

from anywheel_protocol import UserError
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Seat
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.scenarios.model import PARTICIPANT
from anywheel_renderer.drive.scenarios.state import Number
from anywheel_renderer.drive.state import Profile
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.weather import Weather


class Start(msgspec.Struct, frozen=True):
    """It is stored as a spec's `staged`, so no field is ever renamed."""

    pose: tuple[Number, Number, Number, Number]
    speed_mps: Number
    kinematic: bool
    weather: Weather

    def set_up(self, drive: Drive) -> Actor:
        """Returns the participant's car."""
        drive.weather = self.weather
        profile = Profile(0, PARTICIPANT, "car", drive.car, drive.car.body.colour, self.kinematic, seat=0)
        return drive.admit(profile, Seat(0), Pose(*self.pose), self.speed_mps)


class Staged(Mode):
    def set_up(self) -> None:
        try:
            start = msgspec.convert(self.drive.spec.staged, Start)
        except msgspec.ValidationError as error:
            raise UserError(f"{error}.") from None
        start.set_up(self.drive)
