"""How a world wants its roads paved, and what the paver tells it in return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world import palette
from anywheel_renderer.world.road import Road

if TYPE_CHECKING:
    from shapely import Geometry

SHOULDER_M = 1.1
KERB_M = 0.12
GUTTER_M = 0.3
"""A street's asphalt is this much wider than its lanes on each side. The kerbstone stands on it."""
HEADROOM_M = 4.6


@dataclass(frozen=True)
class RoadDesign:
    """For open roads."""

    margin_m: float = 0.0
    """The asphalt outside the lanes."""
    edge_line_m: float = 0.25
    """How far inside the lanes the edge lines are."""
    lane_lines: bool = True
    shoulders: bool = True
    colour: str = palette.ASPHALT
    stations: Array | None = None
    """Where the road is cut into flat pieces, if whatever lies beside it has to be cut alike."""


COUNTRY_ROAD = RoadDesign()
TASK_ROAD = RoadDesign(margin_m=0.5, edge_line_m=0.0)
"""Its lines lie exactly on the edges of the lanes, from which a task measures."""


@dataclass(frozen=True)
class Corners:
    """The arcs of the asphalt's edge at junctions."""

    radius_m: float = 4.5
    pieces: int = 5
    """In a right angle."""
    inset_m: float = 0.02
    """They end this far inside the straight edges, or they would leave slivers along them."""
    square_bends: bool = False
    """Where just two streets meet, the outer corner is not cut off."""


@dataclass(frozen=True)
class StreetDesign:
    """For streets, whose paving has junctions, kerbs, bridges and tunnels."""

    buildings: Sequence["Geometry"] = ()
    """The streets near them have pavements and lamps."""
    tour: Road | None = None
    """A line that has asphalt under it even where it cuts a corner."""
    city: tuple[float, float, float, float] | None = None
    """West, south, east and north. Only the roads in it are streets, and the rest of it is pavements that
    enclose lawns."""
    corners: Corners = Corners()
    pavement_m: float = 2.4
    kerbstone_m: tuple[float, float] = (0.2, 0.25)
    """Its width at the top and at the foot."""

    def applies_to(self, road: Road) -> bool:
        flat = road.points[:, :2]
        return self.city is None or bool(((flat >= self.city[:2]) & (flat <= self.city[2:])).all())


@dataclass
class Footprint:
    """What the streets take from the land, as many small shapes that may overlap."""

    covered: list["Geometry"]
    """The land ends here: streets on the ground with their pavements, and open cuttings."""
    kept_clear: list["Geometry"]
    """Nothing may stand here: the asphalt, cuttings, ramps and bridges."""
    passages: list["Geometry"]
    """Buildings may span these, above `HEADROOM_M`."""
