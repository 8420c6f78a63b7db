"""What a rival sees: the other cars of the race, and any traffic on the course."""

from typing import TYPE_CHECKING

from anywheel_renderer.drive.racing.course import Course
from anywheel_renderer.drive.racing.marshal import Marshal
from anywheel_renderer.drive.racing.overtaking import Neighbour
from anywheel_renderer.drive.racing.tracking import TRACK_STEPS, Progress
from anywheel_renderer.drive.racing.traffic_on_course import on_course, vehicles_near

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

_SIGHT_M = 120.0
_TRAFFIC_STEPS = 3 * TRACK_STEPS


class Field:
    def __init__(self, drive: "Drive", course: Course, marshal: Marshal) -> None:
        self._drive, self._course, self._marshal = drive, course, marshal
        self._cars: dict[Progress, Neighbour] = {}
        """These, and the two below, are as seen from the course's station 0."""
        self._out_of_play: dict[Progress, Neighbour] = {}
        self._traffic: list[Neighbour] = []

    def stepped(self) -> None:
        """Call it after the marshal's."""
        drive, charges = self._drive, self._marshal.charges
        if drive.steps % TRACK_STEPS == 0:
            self._cars.clear()
            self._out_of_play.clear()
            for actor, charge in charges.items():
                it, body = charge.tracker, actor.profile.car.body
                if isinstance(it, Progress) and not charge.has_parked:
                    cars = self._out_of_play if charge.out_of_play else self._cars
                    cars[it] = Neighbour(it.s, it.offset_m, it.speed_mps, body.length_m, body.width_m)
        if drive.traffic and drive.steps % _TRAFFIC_STEPS == 0:
            rows = vehicles_near(drive, [actor.body.position() for actor in charges], _SIGHT_M)
            self._traffic = on_course(rows, self._course)

    def seen_from(self, progress: Progress) -> list[Neighbour]:
        """An untouchable car drives through the traffic, which is how it gets out of a jam.

        Cars that have finished keep clear of each other, though they cannot touch: the podium shows them.
        """
        cars = self._cars | self._out_of_play if progress in self._out_of_play else self._cars
        others = [it for owner, it in cars.items() if owner is not progress]
        others += self._traffic if progress.actor.body.touchable else []
        gaps_m = (self._course.road.ahead(progress.s, it.ahead_m) for it in others)
        return [
            Neighbour(gap, *it[1:]) for gap, it in zip(gaps_m, others, strict=True) if abs(gap) < _SIGHT_M
        ]
