"""What makes buildings recognisable: a church's tower, a school's name, a house's front door."""

import math
import re
import textwrap

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import raised
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.geometry.shapes import box, lathe
from anywheel_renderer.world import buildings, palette
from anywheel_renderer.world.maps.town.facades import Walls
from anywheel_renderer.world.maps.town.plots import Plot
from anywheel_renderer.world.maps.town.roofs import frame_corners
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.world import Caption

_COPPER = "#4f9a86"
_LETTER_WIDTH = 0.8  # of a capital's height, on average
_IN_THE_FONT = re.compile(r"[ -\u052f\u1e00-\u1eff\u2010-\u201e\u2116]+")  # Latin, Greek and Cyrillic


def add_landmarks(site: Site, plots: list[Plot], walls: Walls) -> None:
    # A building's front is its longest wall on a street, or else its longest.
    order = np.lexsort((walls.edges.lengths_m * np.where(walls.on_street, 3, 1), walls.plot))
    fronts = {int(walls.plot[wall]): wall for wall in order.tolist() if walls.low_m[wall] == 0}
    named: set[str] = set()
    churches: list[Plot] = []
    for index in sorted(fronts, key=lambda index: -plots[index].shape.area):
        plot = plots[index]
        if plot.style.use == "church" and all(plot.shape.distance(other.shape) > 15 for other in churches):
            churches.append(plot)  # one that is mapped in several parts gets one tower
            _add_tower(site, plot)
        if (
            plot.style.use == "school"
            and plot.outline.name not in named
            and _add_name(site, plot, walls, fronts[index])
        ):
            named.add(plot.outline.name)
    _add_doors(
        site, plots, walls, [wall for index, wall in fronts.items() if plots[index].style.use == "house"]
    )


def _add_tower(site: Site, plot: Plot) -> None:
    """With a spire and a cross, as near to the west end as it fits."""
    style, corners = plot.style, frame_corners(shapely.oriented_envelope(plot.shape))
    side_m = min(max(math.dist(*corners[1:3]) * 0.4, 2.0), 9.0)
    half_m = side_m / math.sqrt(2)
    room = plot.shape.buffer(-half_m)
    if room.is_empty:
        return
    west = min((corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2, key=lambda end: end[0])
    x, y = shapely.shortest_line(room, shapely.Point(west)).coords[0]
    yaw = math.atan2(*(corners[1] - corners[0])[::-1])
    ridge_z = style.eaves_m + style.rise_m
    tip_z = max(plot.outline.height_m or 0, ridge_z + side_m * 3.4)
    belfry_z = tip_z - side_m * 3.1
    top_z = belfry_z + side_m
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side_m / 2
    foot_z = style.eaves_m - 1
    tower = buildings.walls(
        raised(square, foot_z), belfry_z - foot_z, 1, style.colour, buildings.NO_WINDOWS, 0
    ).with_params((0, 0, 0))
    tower += buildings.walls(
        raised(square, belfry_z), side_m, 1, style.colour, buildings.Windows(side_m / 2, 6, 9), 0
    )
    spire = lathe([(half_m, top_z - 0.3), (half_m + 0.5, top_z), (0, tip_z)], 4, _COPPER, start=math.pi / 4)
    spire += box((0.25, 0.25, 3.0), palette.YELLOW, (0, 0, tip_z + 0.9))
    spire += box((0.22, 1.5, 0.25), palette.YELLOW, (0, 0, tip_z + 1.6))
    site.add("facades", tower.at(x, y, 0, yaw))
    site.add("solids", spire.at(x, y, 0, yaw))


def _add_name(site: Site, plot: Plot, walls: Walls, wall: int) -> bool:
    """On a blue board at the top of the front wall, low enough to read from a car."""
    name = textwrap.shorten(plot.outline.name, 60, placeholder="...")
    if not _IN_THE_FONT.fullmatch(name):
        return False
    edge = walls.edges.only(np.array([wall]))
    letter_m = min(1.1, (float(edge.lengths_m[0]) - 1.5) / (len(name) * _LETTER_WIDTH))
    if letter_m < 0.2:
        return False
    z = min(float(walls.high_m[wall]) - letter_m - 0.5, 4.2)
    yaw = math.atan2(edge.outward[0, 1], edge.outward[0, 0])
    board = box((0.4, len(name) * letter_m * _LETTER_WIDTH + 1, letter_m * 2), palette.SIGN_BLUE)
    x, y = edge.at(0.5)[0].tolist()
    site.add("solids", board.with_params((0, 0.4, 0)).at(x, y, z, yaw))
    x, y = edge.at(0.5, 0.25)[0].tolist()
    site.captions.append(Caption(name, (x, y, z), yaw, letter_m, palette.WHITE))
    return True


def _add_doors(site: Site, plots: list[Plot], walls: Walls, fronts: list[int]) -> None:
    """Each takes the place of a ground-floor window."""
    chosen = np.array(fronts, int)
    chosen = chosen[walls.edges.lengths_m[chosen] > 3]
    edges, windows = walls.edges.only(chosen), [plots[index].style.windows for index in walls.plot[chosen]]
    bays = np.maximum(np.round(edges.lengths_m / np.array([each.bay_m for each in windows])), 1)
    middle, frame = (bays // 2 + 0.5) / bays, (np.array([each.width for each in windows]) + 1.2) / 30 / bays
    paints = site.random.choice(np.array([rgba(colour) for colour in buildings.AWNINGS]), len(bays))[:, None]
    for half, out_m, top_m, colour in (
        (frame, 0.04, 2.65, rgba(palette.WHITE)),
        (np.minimum(0.55 / edges.lengths_m, frame * 0.85), 0.08, 2.3, paints),
    ):
        left, right = edges.at(middle - half, out_m), edges.at(middle + half, out_m)
        corners = [raised(left, 0), raised(right, 0), raised(right, top_m), raised(left, top_m)]
        site.add("trim", Mesh.quads(np.stack(corners, axis=1), colour))
