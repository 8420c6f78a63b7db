"""Puts a map's crossings, signals, arrows and turn restrictions on the roads that were made from its ways."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import networkx as nx

from anywheel_renderer.world.maps.town.street_graph import Segment, legs_from
from anywheel_renderer.world.maps.town.town_map import MappedRestriction, TownMap
from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.network.parts import Crossing, Signal, TurnRestriction
from anywheel_renderer.world.network.priority import GUARD_M
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Road


def link_town(town: TownMap, segments: Sequence[Segment], roads: list[Road], contraflow: bool) -> RoadNetwork:
    """`roads` are `segments` with heights."""
    spots: dict[int, list[tuple[int, float]]] = defaultdict(list)
    by_way: dict[int, list[int]] = defaultdict(list)
    arrows = {}
    for i, segment in enumerate(segments):
        way = segment.way
        by_way[way.map_id].append(i)
        for node in segment.nodes:
            if node in town.crossings or node in town.signals:
                spots[node].append((i, roads[i].from_world(*way.points[way.nodes.index(node)])[0]))
        if segment.end == way.nodes[-1]:
            arrows[i, True] = way.arrows_forward
        if segment.start == way.nodes[0]:
            arrows[i, False] = way.arrows_back
    crossings = [
        Crossing(*max(found, key=lambda spot: (not roads[spot[0]].is_service, roads[spot[0]].length)))
        for node, found in spots.items()
        if node in town.crossings
    ]
    signals = list(_signals(town, segments, roads, spots))
    restrictions = [rule for mapped in town.restrictions for rule in _restrictions(mapped, segments, by_way)]
    return link_roads(
        roads, crossings, signals, [] if contraflow else restrictions, arrows, contraflow=contraflow
    )


def _signals(
    town: TownMap, segments: Sequence[Segment], roads: list[Road], spots: dict[int, list[tuple[int, float]]]
) -> Iterator[Signal]:
    """One that names no direction is for the traffic that is about to reach a junction, or else for all."""
    legs = legs_from(segments)
    for node in filter(town.signals.__contains__, spots):
        mapped, at_junction = town.signals[node], len(legs.get(node, ())) > 2
        least = max(roads[i].rank for i, _ in spots[node])
        for i, s in spots[node]:
            road, segment = roads[i], segments[i]
            gaps = {True: (road.length - s, segment.end), False: (s, segment.start)}
            near = sorted(
                (m, ahead) for ahead, (m, end) in gaps.items() if m < GUARD_M and len(legs[end]) > 2
            )
            if road.one_way:
                directions = [True]
            elif mapped.forward is not None and not at_junction:
                directions = [mapped.forward]
            else:
                directions = [near[0][1]] if near else [True, False]
            for forward in directions:
                leaving = node == gaps[not forward][1]
                if not leaving and (mapped.kind == "lights" or road.rank == least):
                    yield Signal(mapped.kind, i, s, forward)


def _restrictions(
    mapped: MappedRestriction, segments: Sequence[Segment], by_way: dict[int, list[int]]
) -> Iterator[TurnRestriction]:
    """None if one of its ways was left out."""
    between = nx.Graph()
    between.add_nodes_from([] if mapped.via_node is None else [mapped.via_node])
    for i in (i for way in mapped.via_ways for i in by_way.get(way, ())):
        between.add_edge(segments[i].start, segments[i].end, road=i)

    def touching(way: int) -> list[tuple[int, int]]:
        ends = ((i, node) for i in by_way.get(way, ()) for node in (segments[i].start, segments[i].end))
        return [(i, node) for i, node in ends if node in between]

    for first, entry in touching(mapped.from_way):
        for last, leaving in touching(mapped.to_way):
            in_one_way = mapped.from_way == mapped.to_way and not mapped.via_ways
            if (not in_one_way or (first == last) == mapped.u_turn) and nx.has_path(between, entry, leaving):
                nodes = nx.shortest_path(between, entry, leaving)
                via = [between.edges[edge]["road"] for edge in nx.utils.pairwise(nodes)]
                if via or not mapped.via_ways:
                    yield TurnRestriction([first, *via, last], entry, mapped.only)
