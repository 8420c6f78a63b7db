"""What the hub and its readers share: the messages, their codec and a client."""

from anywheel_protocol.address import Address
from anywheel_protocol.client import Client, Reading
from anywheel_protocol.errors import HubError, KeyRefused, UserError
from anywheel_protocol.messages import BUTTONS, KINDS, Feedback, HandPose, Sample, SeatState, Snapshot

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
]
