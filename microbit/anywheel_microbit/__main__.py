"""Prints the hex for a role and a radio group, which are its two arguments."""

import sys

from anywheel_microbit.build import build_hex
from anywheel_microbit.roles import Program, Role

sys.stdout.buffer.write(build_hex(Program(Role(sys.argv[1]), int(sys.argv[2]))))
