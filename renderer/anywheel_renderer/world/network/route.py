"""A path over the road network, with one line along the whole of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.road import Road

_TURNED_M = 4.0  # a pass at right angles to a car counts as this much further from it


@dataclass(eq=False, kw_only=True)
class Route(Road):
    """What laps, tasks and the autopilot follow. Its stations run on through junctions."""

    path: tuple[int, ...] = ()
    """The kerbside lane of each road that it takes, in order."""
    leads_to: "Route | None" = None
    """The route that its last metres share, and that a driver then follows."""

    @classmethod
    def along(cls, line: Road, path: tuple[int, ...] = (0,)) -> Self:
        """With the line and lanes of a road. By default it is the route of a network of that one road."""
        return cls(*line.outline, **line.facts, path=path)

    def locate(self, position: Vec3, yaw: float) -> float:
        """The nearest station. Where the route passes twice, the level and the direction tell which pass."""
        s = np.arange(0.0, self.length, 2.0)
        gaps = np.linalg.norm(self.line(s) - position, axis=1)
        gaps += _TURNED_M * (1.0 - np.cos(np.interp(s, self.stations, self.headings) - yaw))
        return float(s[gaps.argmin()])
