"""The land that a town's streets take."""

from dataclasses import dataclass

from shapely import Geometry


@dataclass
class Footprint:
    """What the paved streets take from the land, as many small shapes that may overlap."""

    covered: list[Geometry]
    """The land ends here: streets on the ground with their pavements, and open cuttings."""
    kept_clear: list[Geometry]
    """Nothing may stand here: the asphalt, cuttings, ramps and bridges."""
    passages: list[Geometry]
    """Buildings may span these, above `HEADROOM_M`."""
