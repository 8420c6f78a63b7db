"""The drive's HUD: speed and gear, lap times, the map and notices."""

import math
from typing import NamedTuple

import moderngl
import numpy as np

from anywheel_protocol import Reading
from anywheel_renderer.drive.state import ActorState, DriveState, Laps
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud, kept
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.card import draw_panel
from anywheel_renderer.scenes.drive.racing.screen import RaceScreen
from anywheel_renderer.scenes.drive.racing.standings import draw_trouble
from anywheel_renderer.shell.overlay import MARGIN, draw_input_label
from anywheel_renderer.shell.widgets import draw_notice, shortened
from anywheel_renderer.world.world import World

DISPLAY_POINTS = (380, 232)
_RADIUS = 78
_SWEEP_DEG = 125
_MAP_SPAN_M, _MAP_LEAD = 520.0, 26
_CHEER_S = 5.0
_RENAME_M, _BESIDE_M = 5.0, 8.0


class Switches(NamedTuple):
    """Which of these the driver is shown."""

    device: bool = True
    map: bool = True


ALL_SHOWN = Switches()


class Instruments:
    def __init__(self, gpu: Gpu, world: World, shown: Switches) -> None:
        self._world, self._shown, self.race = world, shown, RaceScreen()
        self._street_names: dict[int, tuple[Vec3, str]] = {}
        chart = world.chart
        self._chart: moderngl.Texture = gpu.context.texture(
            chart.shape[:2], 3, np.ascontiguousarray(chart).data
        )
        self._chart.repeat_x = self._chart.repeat_y = False
        add_mipmaps(gpu, self._chart, 2, chart)
        self._chart.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)  # its scale never changes

    def draw(self, hud: Hud, state: DriveState, car: ActorState, *, in_cockpit: bool, live: bool) -> None:
        """In the cockpit, the map and the lap times are on the dashboard's display instead."""
        race = state.display.race
        if not (race or in_cockpit):  # first, since shapes that come before a picture cost a draw call
            self._map(hud, car.motion, MARGIN + _RADIUS, hud.height - MARGIN - _RADIUS)
        if not (race and race.phase == "lobby"):
            self._gauge(hud, car, on_left=in_cockpit)
        if race:
            self.race.draw_pane(hud, state, car, in_cockpit=in_cockpit)
            return
        if not in_cockpit:
            self._corner(hud, state, car, hud.width - MARGIN - 176, MARGIN, hud.width * 0.34)
        _draw_notices(hud, state, car, stuck=live and car.motion.needs_reset)

    def draw_display(self, hud: Hud, state: DriveState, car: ActorState, reading: Reading) -> None:
        """The screen in the dashboard, on a layer of `DISPLAY_POINTS`."""
        if state.display.race:
            self.race.draw_display(hud, state, car)
        else:
            self._map(hud, car.motion, 12 + _RADIUS, hud.height - 12 - _RADIUS)
            self._corner(hud, state, car, hud.width - 190, 86, 176)
        if self._shown.device:
            draw_input_label(hud, reading, car.profile.seat or 0, x=8, y=8)

    def _map(self, hud: Hud, state: CarState, x: float, y: float) -> None:
        """It turns so that the car points up, and shows more ahead than behind."""
        if not self._shown.map:
            return
        side, yaw = self._world.side_m, state.yaw
        ahead_m = _MAP_LEAD * _MAP_SPAN_M / (2 * _RADIUS)
        centre = (
            (state.position[0] + ahead_m * math.cos(yaw)) / side + 0.5,
            (state.position[1] + ahead_m * math.sin(yaw)) / side + 0.5,
        )
        hud.porthole(x, y, _RADIUS - 2, self._chart, centre, _MAP_SPAN_M / side, yaw - math.pi / 2)
        _draw_map_frame(hud, x, y)

    def _gauge(self, hud: Hud, car: ActorState, *, on_left: bool) -> None:
        x = MARGIN + _RADIUS if on_left else hud.width - MARGIN - _RADIUS
        state, y = car.motion, hud.height - MARGIN - _RADIUS
        revs = min(state.rpm / car.profile.car.engine.redline_rpm, 1.0)
        _draw_dial(hud, x, y, round(abs(state.speed_mps) * 3.6), state.gear)
        hud.arc(
            x, y, _RADIUS - 8, 7, (-_SWEEP_DEG, (2 * revs - 1) * _SWEEP_DEG), BAD if revs > 0.92 else ACCENT
        )

    def _corner(
        self, hud: Hud, state: DriveState, car: ActorState, x: float, y: float, widest: float
    ) -> None:
        if state.display.panel:
            draw_panel(hud, state.display.panel, x, y)
        elif self._world.timed:
            self._laps(hud, car.laps, state.time_s, x, y)
        else:
            self._street(hud, car, x, y, widest)

    def _laps(self, hud: Hud, laps: Laps, time_s: float, x: float, y: float) -> None:
        if laps.began_s is None:
            number, figure = None, _distance(self._world.route.length - laps.along_m)
        else:
            number, figure = len(laps.times_s) + 1, lap_time(time_s - laps.began_s)
        _draw_lap_panel(hud, x, y, number, laps.cut, laps.times_s)
        hud.text(x + 14, y + 43, figure, 34, face="display")

    def _street(self, hud: Hud, car: ActorState, x: float, y: float, widest: float) -> None:
        """In the place of the lap times. A long name shrinks, and widens the panel to the left."""
        state = car.motion
        spot, name = self._street_names.get(car.profile.id, ((math.inf,) * 3, ""))
        if math.dist(spot, state.position) > _RENAME_M:
            road, s, offset = self._world.network.nearest_road(state.position)
            on_it = abs(offset) < road.width(s) / 2 + _BESIDE_M
            name = road.name or say("maps.no_name") if on_it else say("maps.off_road")
            self._street_names[car.profile.id] = (state.position, name)
        _draw_street(hud, x, y, widest, name, _distance(state.distance_m))


@kept
def _draw_map_frame(hud: Hud, x: float, y: float) -> None:
    hud.arc(x, y, _RADIUS, 4, (-180, 180), (*PANEL[:3], 255))
    hud.dot(x, y + _MAP_LEAD, 11, PANEL)
    for wing in (-5, 5):
        hud.line((x + wing, y + _MAP_LEAD + 4), (x, y + _MAP_LEAD - 6), 4, ACCENT)


@kept
def _draw_dial(hud: Hud, x: float, y: float, speed_kmh: int, gear: int) -> None:
    hud.dot(x, y, _RADIUS, PANEL)
    hud.arc(x, y, _RADIUS - 8, 7, (-_SWEEP_DEG, _SWEEP_DEG), FAINT)
    hud.text(x, y - 10, str(speed_kmh), 54, WHITE, "centre", "display")
    hud.text(x, y + 21, "km/h", 15, MUTED, "centre")
    hud.text(x, y + 52, "R" if gear < 0 else str(gear), 28, ACCENT, "centre", "display")


@kept
def _draw_lap_panel(
    hud: Hud, x: float, y: float, number: int | None, cut: bool, times_s: tuple[float, ...]
) -> None:
    """All but its running figure. There is no `number` before the start line."""
    title = say("drive.to_start" if number is None else "drive.cut" if cut else "drive.lap", number=number)
    hud.panel(x, y, 176, 114 if times_s else 66)
    hud.text(x + 14, y + 17, title, 14, BAD if cut else ACCENT)
    if times_s:
        for row, key, seconds in ((76, "drive.last", times_s[-1]), (97, "drive.best", min(times_s))):
            hud.text(x + 14, y + row, say(key), 16, MUTED)
            hud.text(x + 162, y + row, lap_time(seconds), 17, align="right")


@kept
def _draw_street(hud: Hud, x: float, y: float, widest: float, name: str, driven: str) -> None:
    size = 24 if hud.measure(name, 24) <= widest - 28 else 17
    name = shortened(hud, name, size, widest - 28)
    width = max(hud.measure(name, size) + 28, 176)
    x += 176 - width
    hud.panel(x, y, width, 62)
    hud.text(x + 14, y + 22, name, size)
    hud.text(x + 14, y + 46, say("maps.driven", distance=driven), 14, ACCENT)


def _draw_notices(hud: Hud, state: DriveState, car: ActorState, *, stuck: bool) -> None:
    laps = car.laps
    just_crossed = laps.began_s is not None and state.time_s - laps.began_s < _CHEER_S
    if (guide := state.display.guide_of(car.profile.id)) and guide.trouble:
        draw_trouble(hud, guide)
    elif stuck and not guide:
        draw_notice(hud, say("drive.stuck"), 170)
    elif state.display.undisturbed:
        return
    elif laps.wrong_way:
        draw_notice(hud, say("drive.wrong_way"), 170, BAD, 28)
    elif just_crossed and laps.times_s and laps.times_s[-1] == min(laps.times_s):
        draw_notice(hud, say("drive.new_best", time=lap_time(laps.times_s[-1])), 170, GOOD, 28)
    if car.autopilot and len(state.seated) == 1:
        draw_notice(hud, say("drive.autopilot"), MARGIN + 17, MUTED, 17)


def _distance(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.1f} km"
