"""A table of people, which is all that the picture needs to draw them."""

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
NOBODY = -1
"""The id in a row that is not in use."""
