"""From a map's ways to a road network with heights, and a tour of it. The ground is at 0."""

from dataclasses import replace

import numpy as np

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.centre_lines import smooth_segments
from anywheel_renderer.world.maps.town.heights import Profile, find_heights
from anywheel_renderer.world.maps.town.street_graph import Segment, split_ways
from anywheel_renderer.world.maps.town.tour import plan_tour
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.road import Road

_CROWDED_M = 0.4


def plan_network(job: Job, town: TownMap) -> tuple[RoadNetwork, Route]:
    segments = split_ways(town.ways)
    smooth_segments(segments)
    kept, profiles = find_heights(segments)
    if len(kept) < len(segments):
        lost_m = sum(segment.length_m for segment in segments) - sum(segment.length_m for segment in kept)
        job.note("streets.dropped", metres=max(round(lost_m), 1))
    roads = [_road(job, segment, profile) for segment, profile in zip(kept, profiles, strict=True)]
    return plan_tour(job, town, kept, roads)


def _road(job: Job, segment: Segment, profile: Profile) -> Road:
    way, (stations, z) = segment.way, profile
    points = np.column_stack([segment.points, np.zeros(len(segment.points))])
    if z.any():  # it needs more points only where its grade changes
        corners = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(segment.points, axis=0).T))])
        bends = stations[1:-1][np.abs(np.diff(z, 2)) > 1e-4]
        s = np.union1d(corners, bends[np.abs(bends[:, None] - corners).min(axis=1) > _CROWDED_M])
        x, y = (np.interp(s, corners, values) for values in segment.points.T)
        points = np.column_stack([x, y, np.interp(s, stations, z)])
    elif way.structure == "tunnel":
        way = replace(way, structure="passage")
    return Road(
        points,
        way.width_m,
        lanes=way.lanes,
        name=way.name,
        limits=[(0.0, way.limit_kmh)],
        one_way=not way.lanes_back,
        left_hand=job.left_hand,
        lanes_back=way.lanes_back,
        lanes_middle=way.lanes_middle,
        nodes=(segment.start, segment.end),
        rank=way.rank,
        marked=way.marked,
        roundabout=way.roundabout,
        structure=way.structure,
        map_id=way.map_id,
    )
