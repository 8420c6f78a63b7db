"""Writes small OpenStreetMap files from metres east and north of `ORIGIN`.

    town = OsmMap()
    town.road((0, 0), (100, 0), name="High Street")
    town.area(*square(50, 30, 10), building="school", building__levels=3)  # __ stands for :
    town_map = read_town(town.job(tmp_path))  # in the same metres

Ways share a node wherever they are given the same point.
"""

from xml.sax.saxutils import quoteattr

import numpy as np

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.projection import Projection

ORIGIN = (48.0, 11.0)


def square(x, y, half_m):
    """Anticlockwise corners."""
    return [
        (x - half_m, y - half_m),
        (x + half_m, y - half_m),
        (x + half_m, y + half_m),
        (x - half_m, y + half_m),
    ]


def degrees(point):
    guess = np.array(ORIGIN)
    for _ in range(6):
        east, north = np.subtract(point, Projection(*ORIGIN).to_metres(guess))
        guess += (north / 111_200, east / 74_600)
    return float(guess[0]), float(guess[1])


class OsmMap:
    def __init__(self, bounds=None):
        """`bounds` are west, south, east and north."""
        self.bounds = bounds
        self.nodes, self.ways, self.relations = {}, [], []
        self._ids = {}

    def node(self, point, **tags):
        node = self._ids.setdefault(tuple(point), len(self._ids) + 1)
        self.nodes.setdefault(node, (degrees(point), {}))[1].update(tags)
        return node

    def lose_node(self, point):
        del self.nodes[self._ids[tuple(point)]]

    def way(self, *points, **tags):
        self.ways.append(([self.node(point) for point in points], tags))
        return len(self.ways)

    def road(self, *points, highway="residential", **tags):
        return self.way(*points, highway=highway, **tags)

    def area(self, *points, **tags):
        return self.way(*points, points[0], **tags)

    def multipolygon(self, outer, inner=(), **tags):
        members = [("way", way, "outer") for way in outer] + [("way", way, "inner") for way in inner]
        self.relations.append((members, {"type": "multipolygon", **tags}))

    def restriction(self, rule, first, via, last, **tags):
        """`via` is a point, or a list of ways."""
        middle = [("way", way) for way in via] if isinstance(via, list) else [("node", self.node(via))]
        members = [("way", first, "from"), *((*member, "via") for member in middle), ("way", last, "to")]
        self.relations.append((members, {"type": "restriction", "restriction": rule, **tags}))

    def xml(self):
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
        if self.bounds:
            (south, west), (north, east) = degrees(self.bounds[:2]), degrees(self.bounds[2:])
            lines.append(
                f'<bounds minlat="{south:.7f}" minlon="{west:.7f}" maxlat="{north:.7f}" maxlon="{east:.7f}"/>'
            )
        for node, ((latitude, longitude), tags) in self.nodes.items():
            lines.append(f'<node id="{node}" lat="{latitude:.7f}" lon="{longitude:.7f}">{_tags(tags)}</node>')
        for way, (nodes, tags) in enumerate(self.ways, 1):
            points = "".join(f'<nd ref="{node}"/>' for node in nodes)
            lines.append(f'<way id="{way}">{points}{_tags(tags)}</way>')
        for relation, (members, tags) in enumerate(self.relations, 1):
            ways = "".join(
                f'<member type="{kind}" ref="{ref}" role="{role}"/>' for kind, ref, role in members
            )
            lines.append(f'<relation id="{relation}">{ways}{_tags(tags)}</relation>')
        return "\n".join([*lines, "</osm>", ""])

    def write(self, path):
        path.write_text(self.xml(), encoding="utf-8", newline="")
        return path

    def job(self, folder, **options):
        """An import of this map that keeps its metres."""
        return Job(self.write(folder / "map.osm"), **{"centre": ORIGIN, "radius_m": 3000, **options})


def _tags(tags):
    return "".join(
        f'<tag k="{key.replace("__", ":")}" v={quoteattr(str(value))}/>' for key, value in tags.items()
    )
