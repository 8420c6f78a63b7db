"""What a board can be told to do. Light to import, since the command line needs it to start."""

from dataclasses import dataclass
from enum import StrEnum

DEFAULT_GROUP = 1
HIGHEST_GROUP = 255


class Role(StrEnum):
    WIRED = "wired"
    REMOTE = "remote"
    BRIDGE = "bridge"
    MATRIX = "matrix"


@dataclass(frozen=True)
class Program:
    role: Role = Role.WIRED
    group: int = DEFAULT_GROUP  # of the radio; a wired board ignores it
