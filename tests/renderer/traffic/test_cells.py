"""What the traffic knows of where vehicles could touch, and of how long each has waited."""

import numpy as np

from anywheel_renderer.drive.traffic.cells import Cells
from anywheel_renderer.drive.traffic.ways import Way
from anywheel_renderer.world.vehicle_kinds import SALOON
from tests.rigs.bare_streets import BareStreets, street


def test_ways_that_part_and_meet_again_are_one_stream_only_until_they_part():
    x = np.arange(61.0)
    lines = (np.column_stack([x, side * 4 * np.sin(x * np.pi / 55), 0 * x]) for side in (-1, 1))
    cells = Cells([Way((0,), line, np.full(61, 10.0), source=7) for line in lines])
    a, _, one_stream = cells.overlaps(cells.footprints(np.full(cells.count, 1.1)))
    along_m = cells.middles[a, 0]
    assert along_m.min() < 2 and along_m.max() > 55
    assert (one_stream == (along_m < 30)).all()


def test_a_new_vehicle_has_not_waited_for_as_long_as_its_row_was_empty():
    bare = BareStreets([street((0, 0), (700, 0), (0, 1))])
    bare.track(3, bare.add(300, 0))
    row = int(bare.fleet.free_rows[0])
    bare.fleet.add(row, 5, SALOON, T_s=1.2, haste=1.0)
    assert bare.cars[["stood_s", "held_s", "waited_s"]][row].tolist() == (0, 0, 0)
