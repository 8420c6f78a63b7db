"""The ends of the roads that meet at a junction, and how far the junction reaches along each."""

import math
from collections.abc import Sequence

from anywheel_renderer.world.network.road_network import RoadNetwork

SIGHT_M = 5.0
"""A road's direction at a junction is taken over this much of it."""
_CORNER_M = 4.5
_TAPER_M, _JOINT_M, _LONGEST_M = 6.0, 0.25, 20.0


class Arm:
    def __init__(self, network: RoadNetwork, index: int, at_end: bool) -> None:
        road = network.roads[index]
        self.road, self.at_end, self.left_hand = index, at_end, road.left_hand
        self.incoming, self.outgoing = network.lanes_of(index, at_end), network.lanes_of(index, not at_end)
        s = road.length if at_end else 0.0
        self.centre, self.half_m = road.to_world(s), road.width(s) / 2
        x, y, _ = road.to_world(s - SIGHT_M if at_end else SIGHT_M)
        self.heading = math.atan2(y - self.centre[1], x - self.centre[0])
        """Away from the junction."""

    def turn_to(self, other: "Arm") -> float:
        """The angle through which a car turns from this arm into another, in radians to the left."""
        return math.remainder(other.heading - self.heading - math.pi, math.tau)


def set_back(arm: Arm, meeting: Sequence[Arm]) -> float:
    """Metres from the node to where the arm is clear of the others, with room for a car to turn."""
    reach_m = _JOINT_M
    for other in meeting:
        if other is arm:
            continue
        turn = abs(arm.turn_to(other))
        if len(meeting) > 2 and turn > math.pi / 4:
            clear_m = (other.half_m - arm.half_m * math.cos(turn)) / max(math.sin(turn), 0.1)
            reach_m = max(reach_m, clear_m + _CORNER_M)
        elif len(meeting) > 2 or turn > 0.3 or abs(arm.half_m - other.half_m) > 0.1:
            reach_m = max(reach_m, _TAPER_M)
        elif (len(arm.incoming), len(arm.outgoing)) != (len(other.outgoing), len(other.incoming)):
            reach_m = _TAPER_M
    return min(reach_m, _LONGEST_M)
