"""The plan as a whole page: the drawing on a grid of metres, with a title, a key and the map's credit."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.plans import drawing, scenario_marks
from anywheel_renderer.plans.canvas import INK, Canvas, font
from anywheel_renderer.plans.drawing import FAINT, WHITE
from anywheel_renderer.plans.scenario_marks import ScenarioMarks
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.world import World

_SIDE_PX = (1600, 4000)
_TOWN_PX_PER_M = 4.5
_ROOMY_ROAD_PX = 95  # where most roads are longer than this, the labels grow
_CLOSE_UP_M = np.array([180.0, 125.0])  # from the middle to the sides
_KEY_PX, _GRID = 1600, "#e7e3d8"


def summary(network: RoadNetwork) -> str:
    return say(
        "plan.summary",
        km=f"{sum(road.length for road in network.roads) / 1000:.1f}",
        roads=len(network.roads),
        lanes=len(network.lanes),
        junctions=sum(len(junction.roads) > 2 for junction in network.junctions),
        crossings=len(network.crossings),
        signals=len(network.signals),
        restrictions=len(network.restrictions),
    )


def plan_png(world: World, around: Pose | None = None, marks: ScenarioMarks | None = None) -> bytes:
    """Of the whole network, a close-up, or the part that a scenario uses."""
    canvas = _canvas(world.network, around, marks)
    drawing.draw_scenery(canvas, world)
    step_m = drawing.round_step(170 / canvas.px_per_m)
    lines = [
        np.arange(-(-a // step_m) * step_m, b, step_m) for a, b in zip(canvas.low, canvas.high, strict=True)
    ]
    _draw_grid(canvas, lines)
    drawing.draw_roads(canvas, world)
    drawing.draw_marks(canvas, world.network)
    if marks:
        scenario_marks.draw_marks(canvas, marks)
    missed = drawing.draw_labels(canvas, world)
    notes = [
        *(marks.notes() if marks else ()),
        say("plan.axes"),
        "" if marks else say("plan.lanes"),  # the strip numbers its lanes as a scenario does
        say("plan.missed", count=missed) + ("" if around else " " + say("plan.closer")) if missed else "",
        world.credit,
    ]
    page = _page(canvas, lines, world, [note for note in notes if note], marks)
    page.save(file := BytesIO(), "png", compress_level=3)
    return file.getvalue()


def _canvas(network: RoadNetwork, around: Pose | None, marks: ScenarioMarks | None) -> Canvas:
    if around:
        middle, reach = np.array([around.x, around.y]), _CLOSE_UP_M
    else:
        points = marks.points() if marks else np.vstack([road.points[:, :2] for road in network.roads])
        middle, reach = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0) / 2
        reach = np.maximum(
            reach + 0.06 * reach.max() + 20, reach.max() * np.array([0.75, 0.1 if marks else 0.2])
        )
    wanted_px = 2 * reach.max() * _TOWN_PX_PER_M * (len(network.roads) > 1 and not marks)
    side_px = float(np.clip(wanted_px, *_SIDE_PX))
    px_per_m = side_px / 2 / float(reach.max())
    usual_px = float(np.median([road.length for road in network.roads])) * px_per_m
    lettering = max(min(usual_px / _ROOMY_ROAD_PX, side_px / _KEY_PX), 1.0)
    return Canvas(middle - reach, middle + reach, px_per_m, lettering)


def _draw_grid(canvas: Canvas, lines: list[Array]) -> None:
    for axis, values in enumerate(lines):
        for value in values:
            ends = np.array([canvas.low, canvas.high])
            ends[:, axis] = value
            canvas.line(ends, _GRID, 1)


def _page(
    canvas: Canvas, lines: list[Array], world: World, notes: list[str], marks: ScenarioMarks | None
) -> Image.Image:
    picture = canvas.picture()
    unit = picture.width / _KEY_PX  # the lettering grows with the page
    key = _key(unit)
    if marks:
        strip, legend = scenario_marks.strip(marks, unit), key
        key = Image.new("RGB", (legend.width, legend.height + strip.height + round(16 * unit)), WHITE)
        key.paste(legend)
        key.paste(strip, (0, key.height - strip.height))
    left, top, foot = round(70 * unit), round(100 * unit), picture.height + round(135 * unit)
    page = Image.new(
        "RGB", (picture.width + 2 * left, foot + key.height + round((24 * len(notes) + 30) * unit)), WHITE
    )
    page.paste(picture, (left, top))
    page.paste(key, (left, foot))
    draw, small = ImageDraw.Draw(page), font(round(16 * unit))
    draw.rectangle((left, top, left + picture.width, top + picture.height), outline=FAINT)
    draw.text((left, 52 * unit), marks.title if marks else world.name, INK, font(round(34 * unit)), "ls")
    draw.text((left, 82 * unit), summary(world.network), FAINT, small, "ls")
    for x in lines[0].tolist():
        spot = left + (x - canvas.low[0]) * canvas.px_per_m, top + picture.height + 6 * unit
        draw.text(spot, str(round(x + world.network.origin[0])), FAINT, small, "ma")
    for y in lines[1].tolist():
        draw.text(
            (left - 8 * unit, top + (canvas.high[1] - y) * canvas.px_per_m),
            str(round(y + world.network.origin[1])),
            FAINT,
            small,
            "rm",
        )
    for row, note in enumerate(notes):
        draw.text((left, foot + key.height + (8 + 24 * row) * unit), note, FAINT, small)
    return page


def _key(unit: float) -> Image.Image:
    """Two rows of samples, each with its meaning."""
    key = Canvas(np.zeros(2), np.array([_KEY_PX, 76.0]), unit)
    lines = {"lane": drawing.LANE, "connection": drawing.CONNECTION, "route": drawing.ROUTE}
    labels = {"road_id": ("12", INK, WHITE), "junction_id": ("J3", WHITE, drawing.JUNCTION)}
    discs = {"place": drawing.START, **{str(kind): ink for kind, ink in drawing.SIGNALS.items()}}
    for k, name in enumerate([*labels, *lines, "tunnel", "crossing", *discs]):
        x, y = 36 + 262 * (k % 6), 54 - 32 * (k // 6)
        sample = np.array([(x - 20, y), (x + 20, y)])
        if name in labels:
            key.label([(x, y)], labels[name][0], round(15 * unit), *labels[name][1:])
        elif name in discs:
            key.disc((x, y), 7 * unit, discs[name], INK)
        else:
            key.line(sample, drawing.TUNNEL if name == "tunnel" else drawing.ASPHALT, 16 * unit)
        if name in lines:
            key.line(sample, lines[name], 2 * unit)
        for offset in (-5, 0, 5) if name == "crossing" else ():
            key.line(np.array([(x - 6, y + offset), (x + 6, y + offset)]), WHITE, 2.5 * unit)
        key.text((x + 30, y), say(f"plan.{name}"), round(16 * unit), INK, "lm")
    return key.picture()
