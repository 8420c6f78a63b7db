"""When those who wait at a crossing step out, and which crossings the cars must leave to them."""

import numpy as np

from anywheel_renderer.drive.people.hazards import Hazards
from anywheel_renderer.drive.people.walkways import Walkways
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan

_PATIENCE_S = 30.0  # beyond any red light
_CLAIM_S, _CARS_TURN_S = 14.0, 8.0  # once people have held a zebra for the first, cars get the second
_ZEBRA_BRAKING_MPS2, _RED_BRAKING_MPS2 = 2.5, 5.0  # that people expect of a car
_CROSSING = np.dtype([("in_use", "?"), ("asked", "?"), ("claimed_s", "<f8"), ("cars_until_s", "<f8")])


class Kerbs:
    def __init__(self, ways: Walkways, plan: SignalPlan) -> None:
        self._ways, self._plan = ways, plan
        self._lit = plan.at(0.0).crossings != Aspect.DARK
        self._patience_s = _PATIENCE_S + self._lit * plan.longest_red_s
        self._braking_mps2 = np.where(self._lit, _RED_BRAKING_MPS2, _ZEBRA_BRAKING_MPS2)
        self.crossings: Array = np.zeros(len(self._lit), _CROSSING)

    def decide(self, time_s: float, passed_s: float, people: Array, hazards: Hazards) -> None:
        """`people` are rows of `WALKER`, which it changes."""
        self.crossings = crossings = self.crossings.copy()  # whoever read the last keeps it
        crossings["asked"] = crossings["in_use"] = False
        if len(waiting := people["waiting"].nonzero()[0]):
            self._step_out(time_s, passed_s, people, waiting, hazards)
        crossed = self._ways.crossing[people["edge"]]
        crossings["in_use"][crossed[(crossed >= 0) & ~people["waiting"]]] = True
        claimed = crossings["in_use"] | crossings["asked"]
        crossings["claimed_s"] = np.maximum(crossings["claimed_s"] + np.where(claimed, 1, -2) * passed_s, 0.0)
        crossings["cars_until_s"][claimed & (crossings["claimed_s"] > _CLAIM_S)] = time_s + _CARS_TURN_S

    def _step_out(
        self, time_s: float, passed_s: float, people: Array, waiting: Array, hazards: Hazards
    ) -> None:
        """On green or at a zebra, once nothing comes that could not stop. Those who wait too long leave."""
        ways = self._ways
        at = ways.crossing[people["edge"][waiting]]
        green = self._plan.at(time_s).crossings[at] == Aspect.GREEN
        asking = ~self._lit[at] & (time_s >= self.crossings["cars_until_s"][at])
        self.crossings["asked"][at[asking]] = True
        going = green | asking
        if going.any():
            going &= ~hazards.approach(ways.middles[at], ways.halves[at], self._braking_mps2[at])
        people["held_s"][waiting] = np.where(going, 0.0, people["held_s"][waiting] + passed_s)
        people["waiting"][waiting[going]] = False
        leaving = waiting[people["held_s"][waiting] > self._patience_s[at]]
        # They go on as if they had just come over. From an island, that may be over the same crossing.
        people["edge"][leaving] = edges = ways.following[people["edge"][leaving] ^ 1, 0]
        people["waiting"][leaving], people["held_s"][leaving] = ways.crossing[edges] >= 0, 0.0
