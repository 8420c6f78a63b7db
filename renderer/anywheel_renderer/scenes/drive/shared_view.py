"""One picture for all the seats, with a name over each player's car."""

import math

import numpy as np

from anywheel_protocol import Reading
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.scenes.drive.chase import ChaseCamera, moved
from anywheel_renderer.scenes.drive.name_tags import NameTags, Tag, draw_roster
from anywheel_renderer.scenes.drive.pack_camera import PackCamera
from anywheel_renderer.scenes.drive.picture import Picture, ShownCar
from anywheel_renderer.shell.scene import Frame

_IN_VIEW_M = 80.0  # a little more than a straggler may drop back before it is brought up
_TUNNEL_M = 18.0
_LONGEST_CAR_M = 9.0


def _players(state: DriveState, reading: Reading) -> dict[int, tuple[str, str]]:
    """The name and the short name for each actor that somebody drives, or else for the seats' cars."""
    race, board = state.display.race, state.display.board
    if race:
        seated = [it for it in race.standings if it.entrant.seat is not None]
        playing = [it for it in seated if it.entrant.kind and not it.entrant.is_rival]
        return {it.actor: (it.entrant.name, it.entrant.short_name) for it in playing or seated}
    seats = {car.profile.id: reading.seat(number) for number, car in enumerate(state.seated)}
    return {id_: (it.name, it.short_name) for id_, it in seats.items() if not board or board.driven[it.seat]}


class SharedView:
    def __init__(self, picture: Picture) -> None:
        self._picture, self._sight = picture, picture.landscape.sight()
        self._camera = PackCamera(picture.state.world)
        self._in_tunnels = ChaseCamera(picture.state.world, _LONGEST_CAR_M)
        self._underground = False
        self._tags = NameTags()

    def draw(self, frame: Frame, viewport: Viewport) -> None:
        picture, hud, aspect = self._picture, frame.hud, viewport[2] / viewport[3]
        players = _players(picture.state, frame.reading)
        pack = self._pack(list(players))
        if all(car.jumped for car in pack):
            self._camera.cut()
        poses, velocities = [it.to_world for it in pack], [it.state.velocity for it in pack]
        camera = self._camera.follow(poses, velocities, frame.elapsed_s, aspect)
        self._underground = any(
            self._is_covered(car, 0.0 if self._underground else _TUNNEL_M) for car in pack
        )
        if self._underground:
            way = np.mean(poses, axis=0)[:3, 0]
            last = min(pack, key=lambda car: float(way @ car.position))
            camera = self._in_tunnels.follow(
                last.to_world, last.state, frame.elapsed_s, aspect, picture.vehicles
            )
        else:
            self._in_tunnels.cut()
        self._sight.look(camera)
        hud.begin(viewport[2:])
        tags = [Tag(picture.cars[actor], *names) for actor, names in players.items()]
        self._tags.draw(hud, camera, tags, frame.elapsed_s)
        if not picture.state.display.race:
            draw_roster(hud, frame.reading, picture.state)
        items, layer = picture.outside(camera), hud.take()
        picture.cast_shadows(camera, self._sight)
        frame.target.select(viewport)
        picture.draw(camera, self._sight, items)
        hud.show(layer)

    def _pack(self, players: list[int]) -> list[ShownCar]:
        """The cars near the leading player who is still racing, or outside a race the largest group."""
        cars, race = self._picture.cars, self._picture.state.display.race
        if race:
            racing = [it.actor for it in race.standings if it.seconds is None]
            chosen = [it for it in racing if it in players] or players or [it.actor for it in race.standings]
        else:
            chosen = players or [car.actor.profile.id for car in self._picture.seated]
        shown = [cars[actor] for actor in chosen]
        groups = [
            [car for car in shown if math.dist(car.state.position, middle.state.position) < _IN_VIEW_M]
            for middle in (shown[:1] if race else shown)
        ]
        return max(groups, key=len)

    def _is_covered(self, car: ShownCar, ahead_m: float) -> bool:
        """Whether there is a roof over a car and also this far ahead, as there is not at a bridge."""
        over = self._picture.state.world.ground.over
        nose, _, roof, place = car.to_world[:3].T.tolist()
        above = moved(place, roof, 2.5)
        return over(*above) < math.inf and over(*moved(above, nose, ahead_m)) < math.inf
