"""What the hub and its readers share: the messages, their codec and a client."""

import sys
from importlib import import_module

from anywheel_protocol.address import Address
from anywheel_protocol.client import Client, Reading
from anywheel_protocol.errors import HubError, KeyRefused, UserError
from anywheel_protocol.messages import BUTTONS, KINDS, Feedback, HandPose, Sample, SeatState, Snapshot
from anywheel_protocol.vehicle_messages import Vehicle

__all__ = [
    "BUTTONS",
    "KINDS",
    "Address",
    "Client",
    "Feedback",
    "HandPose",
    "HubError",
    "KeyRefused",
    "Reading",
    "Sample",
    "SeatState",
    "Snapshot",
    "UserError",
    "Vehicle",
]

# The first release offered these modules here, so `anywheel_protocol.text` and the rest still import.
for _name in ("decoding", "drafts", "extras", "folders", "language", "text", "toml_files", "typed_values"):
    sys.modules[f"{__name__}.{_name}"] = globals()[_name] = import_module(f"anywheel_plumbing.{_name}")
