"""Areas whose shore leaves the map: the sea, and the lakes, rivers and woods that an export cuts."""

import math

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon, STRtree

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.world.maps.town.osm.shapes import cropped_lines, join

_PROBE_M = 0.05
_OVERSHOOT_M = 1.0
_DRY_RATIO = 0.25
"""Water has less than this share of the map's buildings and road points per square metre."""


def sea(coast: list[Array], frame: Polygon, dry: STRtree) -> list[Polygon]:
    """Water is on the right of a coastline. `dry` holds points that should be on land."""
    rings, chains = join(coast, directed=True)
    shores = _reaching_the_edge(chains, frame, directed=True) + rings
    faces = _faces(shores, frame)
    pieces = [piece for line in shores for piece in cropped_lines(line, frame)]
    if not faces or not pieces:
        return []
    starts, ends = np.concatenate([s[:-1] for s in pieces]), np.concatenate([s[1:] for s in pieces])
    right = unit(ends - starts)[:, ::-1] * (_PROBE_M, -_PROBE_M)
    votes, tree = np.zeros(len(faces)), STRtree(faces)
    for side in (1, -1):
        probe, face = tree.query(shapely.points((starts + ends) / 2 + side * right), predicate="within")
        np.add.at(votes, face, side * np.linalg.norm(ends - starts, axis=1)[probe])
    # A coast that is broken or drawn backwards must not flood the town.
    return [f for f, vote in zip(faces, votes, strict=True) if vote > 0 and not _is_town(f, frame, dry)]


def cut_area(chains: list[Array], frame: Polygon, dry: STRtree) -> Geometry:
    """A multipolygon's lines have no direction, so its inside is the side with less built on it."""
    faces = _faces(_reaching_the_edge(chains, frame, directed=False), frame)
    if len(faces) < 2:
        return Polygon()
    crowding = [len(dry.query(face, predicate="contains")) / face.area for face in faces]
    # Outside and inside alternate from face to face, starting from the most built up.
    wet, queue = {int(np.argmax(crowding)): False}, [int(np.argmax(crowding))]
    for index in queue:
        for other, face in enumerate(faces):
            if other not in wet and face.boundary.intersection(faces[index].boundary).length > 0:
                wet[other] = not wet[index]
                queue.append(other)
    return shapely.union_all([faces[i] for i in wet if wet[i] and not _is_town(faces[i], frame, dry)])


def _is_town(face: Polygon, frame: Polygon, dry: STRtree) -> bool:
    share = len(dry.query(face, predicate="contains")) / max(len(dry), 1)
    return bool(share > 0.02 and share > _DRY_RATIO * face.area / frame.area)


def _faces(shores: list[Array], frame: Polygon) -> list[Polygon]:
    lines = [line for line in map(LineString, shores) if line.intersects(frame)]
    if not lines:
        return []
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([frame.exterior, *lines])]))
    return [face for face in faces if frame.contains(face.point_on_surface())]


def _reaching_the_edge(chains: list[Array], frame: Polygon, directed: bool) -> list[Array]:
    """With each loose end led on to another, or out of the frame, whichever is nearer."""
    ends = [
        (chain[index], index == -1)
        for chain in chains
        for index in (0, -1)
        if shapely.contains_xy(frame, *chain[index])
    ]
    links = []
    while ends:
        point, is_last = ends.pop()
        target = _way_out(point, frame)
        mates = [i for i, (_, other_is_last) in enumerate(ends) if not directed or other_is_last != is_last]
        mate = min(mates, key=lambda i: math.dist(ends[i][0], point), default=None)
        if mate is not None and math.dist(ends[mate][0], point) < math.dist(target, point):
            target = ends.pop(mate)[0]
        links.append(np.array([point, target] if is_last else [target, point]))
    return chains + links


def _way_out(point: Array, frame: Polygon) -> Array:
    west, south, east, north = np.add(frame.bounds, _OVERSHOOT_M * np.array([-1, -1, 1, 1]))
    x, y = point
    return np.array(min((west, y), (east, y), (x, south), (x, north), key=lambda p: math.dist(p, point)))
