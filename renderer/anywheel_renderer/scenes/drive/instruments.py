"""The drive's HUD: speed and gear, lap times, the map and notices."""

import math

import moderngl
import numpy as np

from anywheel_protocol import Reading
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.driver import Driver
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.tasks.card import draw_progress
from anywheel_renderer.shell.overlay import MARGIN, draw_input_label
from anywheel_renderer.shell.widgets import draw_notice, shortened

DISPLAY_POINTS = (380, 232)
_RADIUS = 78
_SWEEP_DEG = 125
_MAP_SPAN_M = 520.0
_CHEER_S = 5.0
_RENAME_M, _BESIDE_M = 5.0, 8.0


def lap_time(seconds: float | None) -> str:
    if seconds is None:
        return "\u2013:\u2013\u2013.\u2013\u2013"
    return clock_text(int(seconds * 100) / 100, 2)


class Instruments:
    def __init__(self, gpu: Gpu, drive: Drive) -> None:
        self._drive = drive
        self._street_names: dict[int, tuple[Vec3, str]] = {}
        chart = drive.world.chart
        self._chart: moderngl.Texture = gpu.context.texture(
            chart.shape[:2], 3, np.ascontiguousarray(chart).data
        )
        self._chart.repeat_x = self._chart.repeat_y = False
        gpu.fences.build_mipmaps(self._chart, 2)

    def draw(self, hud: Hud, driver: Driver, state: CarState, *, in_cockpit: bool) -> None:
        """In the cockpit, the map and the lap times are on the dashboard's display instead."""
        self._gauge(
            hud,
            state,
            MARGIN + _RADIUS if in_cockpit else hud.width - MARGIN - _RADIUS,
            hud.height - MARGIN - _RADIUS,
        )
        if not in_cockpit:
            self._map(hud, state, MARGIN + _RADIUS, hud.height - MARGIN - _RADIUS)
            self._laps(hud, driver, hud.width - MARGIN - 176, MARGIN, hud.width * 0.34)
        self._notice(hud, driver)

    def draw_display(self, hud: Hud, driver: Driver, state: CarState, reading: Reading) -> None:
        """The screen in the dashboard, on a layer of `DISPLAY_POINTS`."""
        self._map(hud, state, 12 + _RADIUS, hud.height - 12 - _RADIUS)
        self._laps(hud, driver, hud.width - 190, 86)
        draw_input_label(hud, reading, driver.seat, x=8, y=8)

    def _map(self, hud: Hud, state: CarState, x: float, y: float) -> None:
        """It turns so that the car points up, and shows more ahead than behind."""
        side, yaw, lead = self._drive.world.side_m, state.yaw, 26
        ahead_m = lead * _MAP_SPAN_M / (2 * _RADIUS)
        centre = (
            (state.position[0] + ahead_m * math.cos(yaw)) / side + 0.5,
            (state.position[1] + ahead_m * math.sin(yaw)) / side + 0.5,
        )
        hud.porthole(x, y, _RADIUS - 2, self._chart, centre, _MAP_SPAN_M / side, yaw - math.pi / 2)
        hud.arc(x, y, _RADIUS, 4, (-180, 180), (*PANEL[:3], 255))
        hud.dot(x, y + lead, 11, PANEL)
        for wing in (-5, 5):
            hud.line((x + wing, y + lead + 4), (x, y + lead - 6), 4, ACCENT)

    def _gauge(self, hud: Hud, state: CarState, x: float, y: float) -> None:
        revs = min(state.rpm / self._drive.spec.engine.redline_rpm, 1.0)
        hud.dot(x, y, _RADIUS, PANEL)
        hud.arc(x, y, _RADIUS - 8, 7, (-_SWEEP_DEG, _SWEEP_DEG), FAINT)
        hud.arc(
            x, y, _RADIUS - 8, 7, (-_SWEEP_DEG, (2 * revs - 1) * _SWEEP_DEG), BAD if revs > 0.92 else ACCENT
        )
        hud.text(x, y - 10, str(round(abs(state.speed_mps) * 3.6)), 54, WHITE, "centre", "display")
        hud.text(x, y + 21, "km/h", 15, MUTED, "centre")
        hud.text(x, y + 52, "R" if state.gear < 0 else str(state.gear), 28, ACCENT, "centre", "display")

    def _laps(self, hud: Hud, driver: Driver, x: float, y: float, widest: float = 176) -> None:
        if self._drive.task:
            draw_progress(hud, self._drive.task, x, y)
            return
        if not self._drive.world.timed:
            self._street(hud, driver, x, y, widest)
            return
        laps = driver.laps
        if laps.began_s is None:
            title, figure = say("drive.to_start"), _distance(laps.to_line_m)
        else:
            title = say("drive.cut") if laps.cut else say("drive.lap", number=len(laps.times) + 1)
            figure = lap_time(self._drive.simulation.time_s - laps.began_s)
        hud.panel(x, y, 176, 114 if laps.times else 66)
        hud.text(x + 14, y + 17, title, 14, BAD if laps.cut else ACCENT)
        hud.text(x + 14, y + 43, figure, 34, face="display")
        if laps.times:
            for row, key, seconds in ((76, "drive.last", laps.times[-1]), (97, "drive.best", laps.best_s)):
                hud.text(x + 14, y + row, say(key), 16, MUTED)
                hud.text(x + 162, y + row, lap_time(seconds), 17, align="right")

    def _street(self, hud: Hud, driver: Driver, x: float, y: float, widest: float) -> None:
        """In the place of the lap times. A long name shrinks, and widens the panel to the left."""
        state = driver.before
        spot, name = self._street_names.get(driver.seat, ((math.inf,) * 3, ""))
        if math.dist(spot, state.position) > _RENAME_M:
            road, s, offset = self._drive.world.network.nearest_road(state.position)
            on_it = abs(offset) < road.width(s) / 2 + _BESIDE_M
            name = road.name or say("maps.no_name") if on_it else say("maps.off_road")
            self._street_names[driver.seat] = (state.position, name)
        size = 24 if hud.measure(name, 24) <= widest - 28 else 17
        name = shortened(hud, name, size, widest - 28)
        width = max(hud.measure(name, size) + 28, 176)
        x += 176 - width
        hud.panel(x, y, width, 62)
        hud.text(x + 14, y + 22, name, size)
        hud.text(x + 14, y + 46, say("maps.driven", distance=_distance(state.distance_m)), 14, ACCENT)

    def _notice(self, hud: Hud, driver: Driver) -> None:
        drive, laps = self._drive, driver.laps
        just_crossed = laps.began_s is not None and drive.simulation.time_s - laps.began_s < _CHEER_S
        if driver.needs_reset:
            draw_notice(hud, say("drive.stuck"), 170)
        elif drive.task:
            return
        elif laps.wrong_way:
            draw_notice(hud, say("drive.wrong_way"), 170, BAD, 28)
        elif just_crossed and laps.times and laps.times[-1] == laps.best_s:
            draw_notice(hud, say("drive.new_best", time=lap_time(laps.best_s)), 170, GOOD, 28)
        if driver.autopilot and len(drive.drivers) == 1:
            draw_notice(hud, say("drive.autopilot"), MARGIN + 17, MUTED, 17)


def _distance(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:.1f} km"
