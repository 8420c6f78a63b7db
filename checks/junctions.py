"""Compares the junctions of towns with those that SUMO's netconvert makes of the same files.

`python -m checks.junctions [--list] [FILE...]`. It installs SUMO for itself, outside the project.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import venv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import osmium

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.network.arms import Arm

SUMO = "1.29.0"
LEAST_SHARE = 0.95
MAPS = Path(__file__).parents[2] / "shared/data/maps"
TOWNS = ("nuremberg.osm", "leeds.osm.gz", "monaco.osm.gz", "helsinki.osm.pbf")
LEFT_HAND = ("leeds",)

SAME = "ours too, lane for lane"
THROUGH = "ours too: the road runs on, where only a path or a rail meets it"
LANE_COUNT = "ours too, but the number of lanes differs"
OTHER_LANES = "ours too, but between other lanes"
OURS = (SAME, THROUGH, LANE_COUNT, OTHER_LANES)
CROPPED = "not ours: beyond the edge of the town, or on a way that is skipped"
DROPPED = "not ours: on a bridge or in a tunnel that is left out"
U_TURN = "not ours: a U-turn that is forbidden, or where no other road meets"
FORBIDDEN = "not ours: a turn that is forbidden"


@dataclass(frozen=True)
class End:
    """One end of a connection of SUMO's."""

    way: int
    heading: float
    """Away from the junction."""
    lane: int
    """From the kerb."""
    lanes: int


def netconvert() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "anywheel-tests", f"sumo-{SUMO}")
    if not (home / "bin/netconvert").exists():
        venv.create(home, with_pip=True)
        subprocess.run([home / "bin/pip", "install", "-q", f"eclipse-sumo=={SUMO}"], check=True)
    return home / "bin/netconvert"


def sumo_network(path: Path, left_hand: bool) -> ElementTree.Element:
    """With netconvert's defaults, under which a junction keeps its node's id and an edge its way's."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "town.osm"), Path(folder, "town.net.xml")
        with osmium.SimpleWriter(source) as writer:
            for element in osmium.FileProcessor(path):
                writer.add(element)
        command = [netconvert(), "--osm-files", source, "-o", result, "--no-warnings"]
        subprocess.run([*command, *["--lefthand"] * left_hand], check=True, stdout=subprocess.DEVNULL)
        return ElementTree.parse(result).getroot()


def _admits(lane: ElementTree.Element, vehicle: str) -> bool:
    if "allow" in lane.attrib:
        return not {vehicle, "all"}.isdisjoint(lane.attrib["allow"].split())
    return {vehicle, "all"}.isdisjoint(lane.get("disallow", "").split())


def sumo_connections(net: ElementTree.Element) -> Iterator[tuple[int, End, End]]:
    """Those for cars: the node, and the two ends."""
    edges = {edge.attrib["id"]: edge for edge in net.findall("edge") if not edge.get("function")}

    def end(name: str, index: int, arriving: bool) -> End | None:
        lanes = edges[name].findall("lane")
        if not _admits(lanes[index], "passenger"):
            return None
        points = [complex(*map(float, at.split(",")[:2])) for at in lanes[index].attrib["shape"].split()]
        step = points[-2] - points[-1] if arriving else points[1] - points[0]
        driven = [_admits(lane, "passenger") or _admits(lane, "bus") for lane in lanes]
        way = int(name.lstrip("-").split("#")[0])
        return End(way, math.atan2(step.imag, step.real), sum(driven[:index]), sum(driven))

    for link in (each.attrib for each in net.findall("connection") if each.attrib["from"] in edges):
        source, target = (
            end(link["from"], int(link["fromLane"]), True),
            end(link["to"], int(link["toLane"]), False),
        )
        if source and target:
            yield int(edges[link["from"]].attrib["to"]), source, target


class Ours:
    def __init__(self, path: Path, left_hand: bool) -> None:
        job = Job(path, left_hand=left_hand)
        town = read_town(job)
        self._network, _ = plan_network(job, town)
        self._spots = {
            node: point for way in town.ways for node, point in zip(way.nodes, way.points, strict=True)
        }

    def verdict(self, node: int, source: End, target: End) -> str:
        """Whether we have that connection too, or else why not."""
        network = self._network
        if node not in self._spots:
            return CROPPED
        if node not in network.junction_at:
            return self._verdict_on_a_road(node, source, target)
        junction = network.junction_at[node]
        arms = [Arm(network, i, network.roads[i].nodes[1] == node) for i in junction.roads]

        def arm_of(end: End) -> Arm | None:
            fits = {
                arm: math.cos(arm.heading - end.heading)
                for arm in arms
                if network.roads[arm.road].map_id == end.way
            }
            return max((arm for arm in fits if fits[arm] > 0), key=fits.__getitem__, default=None)

        into, out = arm_of(source), arm_of(target)
        if not (into and out):
            return DROPPED
        pairs = {
            (into.incoming.index(way.source), out.outgoing.index(way.target))
            for way in junction.connections
            if way.source in into.incoming and way.target in out.outgoing
        }
        if not pairs:
            return U_TURN if into is out else FORBIDDEN
        if (source.lane, target.lane) in pairs:
            return SAME
        return (
            OTHER_LANES
            if (source.lanes, target.lanes) == (len(into.incoming), len(out.outgoing))
            else LANE_COUNT
        )

    def _verdict_on_a_road(self, node: int, source: End, target: End) -> str:
        for i, road in enumerate(self._network.roads):
            if road.map_id == source.way == target.way:
                s, offset = road.from_world(*self._spots[node])
                if abs(offset) < road.width(s):
                    if math.cos(source.heading - target.heading) > 0.5:
                        return U_TURN
                    lanes = self._network.lanes_of(i, math.cos(road.heading(s) - target.heading) > 0)
                    return FORBIDDEN if not lanes else THROUGH if target.lane < len(lanes) else LANE_COUNT
        return DROPPED


def agrees(path: Path, listed: bool) -> bool:
    left_hand = path.name.startswith(LEFT_HAND)
    ours = Ours(path, left_hand)
    found = [(ours.verdict(*each), *each) for each in sumo_connections(sumo_network(path, left_hand))]
    counts = Counter(verdict for verdict, *_ in found)
    share = sum(counts[verdict] for verdict in OURS) / len(found)
    exact = (counts[SAME] + counts[THROUGH]) / len(found)
    print(f"{path.name}: {len(found)} connections")
    print(f"  Ours: {share:.1%} from road to road, and {exact:.1%} lane for lane")
    for kind, count in counts.most_common():
        print(f"{count:7} {kind}")
        for verdict, node, a, b in found if listed and kind not in (SAME, THROUGH) else ():
            if verdict == kind:
                print(f"{'':10}node {node}: way {a.way} lane {a.lane} to way {b.way} lane {b.lane}")
    return share >= LEAST_SHARE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[MAPS / name for name in TOWNS])
    parser.add_argument("--list", action="store_true", help="name each connection that differs")
    options = parser.parse_args()
    if missing := [str(path) for path in options.files if not path.is_file()]:
        parser.error(f"there is no {', '.join(missing)}. Give the OpenStreetMap files of some towns.")
    failed = [path.name for path in options.files if not agrees(path, options.list)]
    if failed:
        sys.exit(f"Under {LEAST_SHARE:.0%}: {', '.join(failed)}")


if __name__ == "__main__":
    main()
