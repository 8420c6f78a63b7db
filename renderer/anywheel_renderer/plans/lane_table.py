"""The centre of every lane, as CSV."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Road

COLUMNS = ("road", "lane", "s_m", "x_m", "y_m", "z_m", "width_m", "speed_kmh", "junction", "name")
_STEP_M = 0.99  # so that no step is over a metre once it is rounded


def lane_table(network: RoadNetwork) -> bytes:
    """As in OpenDRIVE, each way through a junction is a further road of one lane."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    table.writerows((_surveyed if network.lanes[0].survey else _laid_out)(network))
    return text.getvalue().encode()


def _surveyed(network: RoadNetwork) -> Iterator[tuple[object, ...]]:
    """With the ids, stations and coordinates of the file."""
    parts = [(lane.survey, network.roads[lane.road]) for lane in network.lanes]
    ways = {
        (way.survey.road, way.survey.rows[way.survey.rows[:, 5] != 0].tobytes()): way
        for way in network.connections
        if way.survey and way.survey.junction
    }
    parts += [(way.survey, network.connection_line(way)) for way in ways.values()]
    for survey, road in parts:
        assert survey
        rows = np.column_stack([survey.rows, road.limits_kmh(road.stations)])
        rows = rows[rows[:, 5] != 0]
        rows[:, :2] += network.origin
        ids = spreadsheet_safe(survey.road), spreadsheet_safe(survey.junction)
        name = "" if survey.junction else spreadsheet_safe(road.name)
        for x, y, z, width, s, lane, limit in (rows[np.argsort(rows[:, 4])].round(3) + 0.0).tolist():
            yield ids[0], round(lane), s, x, y, z, width, limit, ids[1], name


def _laid_out(network: RoadNetwork) -> Iterator[tuple[object, ...]]:
    for i, lane in enumerate(network.lanes):
        road = network.roads[lane.road]
        ends, name = sorted((lane.start_m, lane.end_m)), spreadsheet_safe(road.name)
        rows = _rows(road, partial(network.lane_line, i), *ends)
        yield from ((lane.road, lane.number, *row, "", name) for row in rows)
    ways = [
        (k, way)
        for k, junction in enumerate(network.junctions)
        for way in junction.connections
        if way.has_room
    ]
    for number, (k, way) in enumerate(ways, len(network.roads)):
        line = network.connection_line(way)
        yield from ((number, -1, *row, k, "") for row in _rows(line, line.line, 0.0, line.length))


def _rows(
    road: Road, centre: Callable[[Array], Array], start_m: float, end_m: float
) -> Iterator[list[float]]:
    s = np.linspace(start_m, end_m, int((end_m - start_m) / _STEP_M) + 2)
    # The outside of a bend is longer than the road's middle.
    while len(wide := np.flatnonzero(np.linalg.norm(np.diff(centre(s), axis=0), axis=1) > _STEP_M)):
        s = np.insert(s, wide + 1, (s[wide] + s[wide + 1]) / 2)
    width = np.interp(s, road.stations, road.widths) / road.lanes
    yield from (np.column_stack([s, centre(s), width, road.limits_kmh(s)]).round(3) + 0.0).tolist()
