"""What a source or an output is, to whoever writes one. docs/reference/plugins.md describes them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from anywheel_protocol.messages import Snapshot
from anywheel_protocol.vehicle_messages import Vehicle

__all__ = ["Controls", "Output", "Source"]


class Controls(Struct, kw_only=True):
    """The whole state of one device at one moment."""

    steer: float = 0.0  # -1 left to 1 right
    throttle: float = 0.0  # 0 to 1
    brake: float = 0.0
    held: Sequence[str] = ()  # of `BUTTONS`; the hub counts the presses
    channels: dict[str, float] = {}  # the device's own named values
    device: str = ""  # tells apart several devices of one plug-in; each is a source of its own
    name: str = ""  # what people see; by default the plug-in's name and the device


class _Plugin:
    """The hub makes one in a process of its own, and calls all its methods on that process's main thread."""

    rate_hz: float = 100.0  # it is called at most this often
    note: str = ""  # a line about how it is doing, which the dashboard shows

    def __init__(self, argument: str = "") -> None:
        """`argument` is what the user gave after the name. Raise `UserError` with the cure to refuse it."""
        self.argument = argument

    def close(self) -> None:
        """Called once at the end, also after a failure."""


class Source(_Plugin, ABC):
    """Reads a device for the hub."""

    @abstractmethod
    def read(self) -> Controls | Iterable[Controls] | None:
        """The device's state, several in order, or None for no news. It may wait for up to half a second.

        A device that gives nothing for 0.4 s counts as lost, so repeat a state that has not changed.
        """


class Output(_Plugin, ABC):
    """Passes the hub's state on to something else."""

    @abstractmethod
    def send(self, snapshot: Snapshot, vehicles: Mapping[int, Vehicle]) -> None:
        """Gets the newest state `rate_hz` times a second, whether or not it has changed.

        `vehicles` has, by seat, those that a scene is reporting. While the hub is silent, and once before
        `close`, every seat is at rest and there are no vehicles.
        """
