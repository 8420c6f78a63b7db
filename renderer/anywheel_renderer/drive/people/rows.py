"""Tables of people."""

import numpy as np

PERSON = np.dtype(
    [
        ("id", "<i4"),  # decides their build and clothes
        ("x", "<f8"),  # of the ground under them
        ("y", "<f8"),
        ("z", "<f8"),
        ("yaw", "<f8"),  # radians anticlockwise from east
        ("speed_mps", "<f8"),
        ("walked_m", "<f8"),  # which gives the moment of their stride
        ("leap", "<f8"),  # from 0 on the ground to 1 at the top of a leap
    ]
)
"""All that the picture needs to draw someone."""

NOBODY = -1
"""The id in a row that is not in use."""

WALKER = np.dtype(
    [
        ("id", "<i4"),
        ("edge", "<i4"),  # of the `Walkways`
        ("waiting", "?"),  # at the kerb, before the crossing that is their edge
        ("at", "<c16"),
        ("z", "<f8"),
        ("yaw", "<f8"),
        ("speed_mps", "<f8"),
        ("walked_m", "<f8"),
        ("stride", "<c16"),  # how they move and turn in each step until they next look
        ("turn", "<f8"),
        ("pace_mps", "<f8"),
        ("aside", "<f8"),  # their share of an edge's `side`
        ("held_s", "<f8"),  # how long they have waited, or been blocked
        ("resume_s", "<f8"),  # the time until which they stand
        ("leapt_s", "<f8"),  # the time at which they last left the ground
        ("landing", "<c16"),
        ("leap_mps", "<f8"),
    ]
)
"""What the simulation keeps of someone. Points are east + i north."""
