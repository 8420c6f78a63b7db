"""From a map's ways to streets with heights, and a tour of them."""

from collections import Counter
from itertools import pairwise

import numpy as np

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.network import Network, Street
from anywheel_renderer.world.maps.town.survey import Survey
from anywheel_renderer.world.road import Road


def plan_network(job: Job, survey: Survey) -> Network:
    uses = Counter(node for way in survey.ways for node in way.nodes)
    streets = []
    for way in survey.ways:
        last = len(way.nodes) - 1
        for a, b in pairwise(i for i, node in enumerate(way.nodes) if uses[node] > 1 or i in (0, last)):
            road = Road(
                np.column_stack([way.points[a : b + 1], np.zeros(b + 1 - a)]),
                way.width_m,
                lanes=way.lanes_forward + way.lanes_back,
                name=way.name,
                limits=[(0.0, way.limit_kmh)],
                one_way=not way.lanes_back,
                left_hand=job.left_hand,
            )
            streets.append(Street(way, way.nodes[a], way.nodes[b], road))
    longest = max((street.road for street in streets), key=lambda road: road.length)
    s = np.linspace(0.0, longest.length, 40)
    tour = Road(np.vstack([longest.line(s, -1.5), longest.line(s[::-1], 1.5)]), 3.0, closed=True, lanes=1)
    return Network(streets, [], tour, {"start": longest.length / 2})
