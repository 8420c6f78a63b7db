"""The packet of Monado 25's `remote` driver: a C struct that says where the head and controllers are.

Positions are in metres in the room: x right, y up from the floor, z backward. Orientations are x, y, z, w.
"""

from ctypes import Structure, c_bool, c_char, c_float

PORT = 4242
VERSION = b"mndrmt3"

_POSE = (("orientation", c_float * 4), ("position", c_float * 3))


class Head(Structure):
    _fields_ = (("_eyes", c_char * 96), *_POSE, ("_eyes_given", c_char * 4))


class Controller(Structure):
    """A Valve Index controller, and the bare hand that Monado makes up from the five fingers' `curl`."""

    _fields_ = (
        *_POSE,
        ("_velocities", c_float * 6),
        ("curl", c_float * 5),
        ("trigger", c_float),
        ("squeeze", c_float),
        ("squeeze_force", c_float),
        ("stick", c_float * 2),
        ("_trackpad", c_float * 3),
        ("hand_tracked", c_bool),
        ("active", c_bool),
        ("_system", c_bool * 2),
        ("a", c_bool),
        ("_a_touch", c_bool),
        ("b", c_bool),
        ("_b_touch", c_bool),
        ("_trigger_click_and_touch", c_bool * 2),
        ("stick_click", c_bool),
        ("_touches_and_padding", c_bool * 5),
    )


class Packet(Structure):
    _fields_ = (("version", c_char * 8), ("head", Head), ("left", Controller), ("right", Controller))
