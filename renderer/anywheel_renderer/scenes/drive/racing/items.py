"""All that a race, or an open day's marshal, adds to the picture."""

from collections.abc import Mapping
from functools import cached_property

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.scenes.drive.racing.ghosts import Ghosts
from anywheel_renderer.scenes.drive.racing.markers import Markers
from anywheel_renderer.scenes.drive.vehicles.shown import Placed


class RaceItems:
    def __init__(self, gpu: Gpu, state: DriveState) -> None:
        self._gpu, self._course, self._timed = gpu, state.display.course, state.world.timed
        self._ghosts = Ghosts(gpu)

    @cached_property
    def _markers(self) -> Markers:
        return Markers(self._gpu, self._course, has_start_line=self._timed)

    def seen(
        self,
        state: DriveState,
        cars: Mapping[int, Placed],
        camera: Camera,
        inside: Placed | None,
        behind: Placed | None,
    ) -> list[Item]:
        """`inside` is the car that the camera is in, and `behind` the one that it chases."""
        display, eye = state.display, camera.position
        items = self._markers.gates(eye) if self._course else []
        for guide in display.guides if not display.race or display.race.phase == "racing" else ():
            if car := cars.get(guide.actor):
                own = inside or behind  # a picture that all share has arrows only for those in trouble
                if guide.arrow and (car is own if own else guide.trouble):
                    wanted = guide.beginner or guide.trouble is not None
                    items += self._markers.arrow(car.to_world, guide.arrow, car.paint, wanted=wanted)
                if guide.untouchable and car is not inside:
                    items.append(self._ghosts.shimmer(car.actor.profile.car, car.to_world))
        for ghost in display.time_trial.ghosts if display.time_trial else ():
            items += self._ghosts.ghost(ghost, state.seated[0].profile.car, state.time_s, eye)
        return items
