"""What passes between the hub and a plug-in's process, and how long each side waits for the other."""

from msgspec import Struct

from anywheel_protocol import Sample, Snapshot, Vehicle

START_S = 30.0  # to import and start; a first start on Windows waits for the virus scanner
STALL_S = 2.0  # for each call
CLOSE_S = 1.0


class Alive(Struct, tag=True):
    """The plug-in has started, or has come back from a call."""

    note: str
    wants_state: bool = False


class Read(Struct, tag=True):
    sample: Sample


class Warned(Struct, tag=True):
    text: str


class Failed(Struct, tag=True):
    reason: str


Report = Alive | Read | Warned | Failed


class State(Struct):
    """The hub's answer to an output. It sends one only when asked, so none can pile up."""

    snapshot: Snapshot
    vehicles: dict[int, Vehicle]
