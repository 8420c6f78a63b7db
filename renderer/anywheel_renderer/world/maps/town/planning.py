"""From a map's ways to streets with heights, and a tour of them."""

from dataclasses import replace

import numpy as np

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.centre_lines import smooth_pieces
from anywheel_renderer.world.maps.town.heights import Profile, find_heights
from anywheel_renderer.world.maps.town.network import Network, Street
from anywheel_renderer.world.maps.town.street_graph import Piece, split_ways
from anywheel_renderer.world.maps.town.survey import Survey
from anywheel_renderer.world.maps.town.tour import plan_tour
from anywheel_renderer.world.road import Road

_CROWDED_M = 0.4


def plan_network(job: Job, survey: Survey) -> Network:
    pieces = split_ways(survey.ways)
    smooth_pieces(pieces)
    kept, profiles = find_heights(pieces)
    if len(kept) < len(pieces):
        lost_m = sum(piece.length_m for piece in pieces) - sum(piece.length_m for piece in kept)
        job.note("streets.dropped", metres=max(round(lost_m), 1))
    streets = [_street(job, piece, profile) for piece, profile in zip(kept, profiles, strict=True)]
    return plan_tour(job, survey, kept, streets)


def _street(job: Job, piece: Piece, profile: Profile) -> Street:
    way, (stations, z) = piece.way, profile
    points = np.column_stack([piece.points, np.zeros(len(piece.points))])
    if z.any():  # it needs more points only where its grade changes
        corners = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(piece.points, axis=0).T))])
        bends = stations[1:-1][np.abs(np.diff(z, 2)) > 1e-4]
        s = np.union1d(corners, bends[np.abs(bends[:, None] - corners).min(axis=1) > _CROWDED_M])
        x, y = (np.interp(s, corners, values) for values in piece.points.T)
        points = np.column_stack([x, y, np.interp(s, stations, z)])
    elif way.structure == "tunnel":
        way = replace(way, structure="passage")
    road = Road(
        points,
        way.width_m,
        lanes=way.lanes,
        name=way.name,
        limits=[(0.0, way.limit_kmh)],
        one_way=not way.lanes_back,
        left_hand=job.left_hand,
    )
    return Street(way, piece.start, piece.end, road)
