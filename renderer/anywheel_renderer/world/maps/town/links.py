"""A town's streets from one junction to the next, in each direction that they can be driven."""

from collections.abc import Sequence

from anywheel_renderer.world.maps.town.street_graph import Leg, Segment, chains, legs_from
from anywheel_renderer.world.network.links import Link
from anywheel_renderer.world.network.road_network import RoadNetwork


class TownLink(Link):
    def __init__(self, network: RoadNetwork, run: list[Leg]) -> None:
        super().__init__(network, [network.lanes_of(*leg)[0] for leg in run])
        (first, ahead), (last, onward) = run[0], run[-1]
        ends = network.roads[first].nodes[not ahead], network.roads[last].nodes[onward]
        self.from_dead_end, self.to_dead_end = (len(network.junction_at[node].roads) == 1 for node in ends)
        self.opposite: int | None = None
        """The link that runs the other way."""


def find_links(segments: Sequence[Segment], network: RoadNetwork) -> list[TownLink]:
    """The network's roads are the segments, in the same order."""
    links: list[TownLink] = []
    for chain in chains(len(segments), (two for two in legs_from(segments).values() if len(two) == 2)):
        both = (chain, [(i, not ahead) for i, ahead in reversed(chain)])
        runs = [run for run in both if all(network.lanes_of(*leg) for leg in run)]
        links += [TownLink(network, run) for run in runs]
        if len(runs) == 2:
            links[-1].opposite, links[-2].opposite = len(links) - 2, len(links) - 1
    return links
