"""Shows on a plan where a scenario's actors go and where its events happen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.plans.canvas import INK, Canvas
from anywheel_renderer.plans.drawing import FAINT, WHITE, round_step
from anywheel_renderer.world.road import Road

_OWN, _HAZARD, _STRIP_ROAD = "#a21caf", "#e02424", "#dcdee3"
_INKS = ("#0072b2", "#d55e00", "#009e73", "#8a6d00", "#555555")
_STRIP_PX = np.array([1600.0, 330.0])
_MARGIN_PX, _ROAD_PX = 50.0, (70.0, 220.0)
_ASIDE_M = 25.0  # the strip shows nothing further than this from the road
_MOST_LISTED = 30


class EventMark(NamedTuple):
    name: str
    time_s: float
    at: complex
    at_m: float
    """Where the participant was: as east + i north, and how far they had come."""
    hazard: bool


@dataclass(frozen=True)
class ScenarioMarks:
    title: str
    road: Road
    start_m: float
    """The participant's way, and the station at which they start."""
    tracks: Mapping[str, Sequence[Sequence[complex]]]
    """The lines along which each actor goes. The participant's are the first."""
    events: Sequence[EventMark]

    def points(self) -> Array:
        return _flat([point for lines in self.tracks.values() for line in lines for point in line])

    def notes(self) -> list[str]:
        listed = [
            say("scenario_plan.event", number=number, name=it.name, seconds=it.time_s, metres=it.at_m)
            for number, it in enumerate(self.events[:_MOST_LISTED], 1)
        ]
        return [
            say("scenario_plan.key"),
            *("      ".join(listed[i : i + 4]) for i in range(0, len(listed), 4)),
        ]


def draw_marks(canvas: Canvas, marks: ScenarioMarks) -> None:
    tracks = {name: [_flat(line) for line in lines] for name, lines in marks.tracks.items()}
    _draw(canvas, tracks, [(it.at.real, it.at.imag) for it in marks.events], marks.events, named=False)


def strip(marks: ScenarioMarks, unit: float) -> Image.Image:
    """The road pulled straight and made wide, so that its lanes can be told apart."""
    road, canvas = marks.road, Canvas(np.zeros(2), _STRIP_PX, unit, unit)
    own_m = max((it.at_m for it in marks.events), default=0.0)
    tracks = {name: [_along(marks, line, own_m) for line in lines] for name, lines in marks.tracks.items()}
    tracks = {name: [line for line in lines if len(line)] for name, lines in tracks.items()}
    every = np.vstack([line for lines in tracks.values() for line in lines])
    half_m = road.width(marks.start_m) / 2
    low = np.minimum(every.min(axis=0), (0.0, -half_m))
    size = np.maximum(every.max(axis=0), (low[0] + 20, half_m)) - low
    scale = np.array([_STRIP_PX[0] - 2 * _MARGIN_PX, _ROAD_PX[1] - _ROAD_PX[0]]) / size

    def placed(points: Array | Sequence[Sequence[float]]) -> Array:
        spots: Array = (np.reshape(points, (-1, 2)) - low) * scale + (_MARGIN_PX, _ROAD_PX[0])
        return spots

    ends = low[0], low[0] + size[0]
    canvas.fill(
        placed([(ends[i], side * half_m) for i, side in ((0, -1), (1, -1), (1, 1), (0, 1))])[None],
        _STRIP_ROAD,
    )
    for lane in range(road.lanes):
        offset_m = road.lane_offset(marks.start_m, lane)
        canvas.text((_MARGIN_PX / 2, placed([(0, offset_m)])[0, 1]), str(lane + 1), round(15 * unit), FAINT)
        if lane:
            canvas.line(placed([(s, half_m * (2 * lane / road.lanes - 1)) for s in ends]), WHITE, 2 * unit)
    step_m = round_step(size[0] / 10)
    for s_m in np.arange(math.ceil(ends[0] / step_m) * step_m, ends[1], step_m).tolist():
        canvas.text((placed([(s_m, 0)])[0, 0], 14), f"{s_m + 0:g} m", round(15 * unit), FAINT)
    lines = {name: [placed(line) for line in own] for name, own in tracks.items()}
    spots = [(placed([(it.at_m, 0)])[0, 0], _ROAD_PX[1] + 50) for it in marks.events]
    for (x, y), event in zip(spots, marks.events, strict=True):
        canvas.line(np.array([(x, _ROAD_PX[0] - 20), (x, y)]), _HAZARD if event.hazard else FAINT, unit)
    _draw(canvas, lines, spots, marks.events, named=True)
    return canvas.picture()


def _draw(
    canvas: Canvas,
    tracks: Mapping[str, Sequence[Array]],
    spots: Sequence[tuple[float, float]],
    events: Sequence[EventMark],
    *,
    named: bool,
) -> None:
    unit, inks = canvas.lettering, dict(zip(tracks, (_OWN, *(_INKS * len(tracks))), strict=False))
    around = np.array([(0, 0), (0, 22), (0, 44), (0, -22), (22, 22), (-22, 22)]) * unit / canvas.px_per_m
    for name, lines in tracks.items():
        for line in lines:
            canvas.line(line, inks[name], 2.5 * unit)
            canvas.disc(line[0].tolist(), 5 * unit, inks[name], WHITE)
    for number, (spot, event) in enumerate(zip(spots, events, strict=True), 1):
        lifted = around if named else around[1:]
        canvas.label((lifted + spot).tolist(), str(number), 15, WHITE, _HAZARD if event.hazard else INK)
    for name, lines in tracks.items() if named else ():
        for line in lines:
            canvas.label((around[[1, 3, 2, 4, 5]] * 0.8 + line[0]).tolist(), name, 14, inks[name], None)


def _flat(points: Sequence[complex]) -> Array:
    return np.column_stack([np.real(points), np.imag(points)])


def _along(marks: ScenarioMarks, line: Sequence[complex], middle_m: float) -> Array:
    """As metres from the start and to the left. They run on where a ring's stations begin again."""
    road, rows = marks.road, []
    s_m: float | None = None
    for point in line:
        station, offset_m = road.from_world(point.real, point.imag, s_m)
        near_m = marks.start_m + middle_m / 2 if s_m is None else s_m
        s_m = near_m + road.ahead(near_m, station)
        if abs(offset_m) < _ASIDE_M:
            rows.append((s_m - marks.start_m, offset_m))
    return np.reshape(rows, (-1, 2))
