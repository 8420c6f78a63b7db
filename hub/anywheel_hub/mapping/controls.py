"""A mapping: which channel works each control, and over what travel. docs/reference/mapping.md has it."""

import math
from typing import Annotated

from msgspec import Meta, Struct, structs

from anywheel_hub.phrases import say
from anywheel_hub.shaping.axis import travel

AXES = ("left", "right", "throttle", "brake")
SWITCHES = ("action", "handbrake", "camera", "reset", "mode")
CONTROLS = (*AXES, *SWITCHES)

Channels = dict[str, float]


class Travel(Struct, frozen=True, omit_defaults=True):
    """One control, which is 0 until its channel passes `rest`, and 1 from `full` on."""

    channel: Annotated[str, Meta(min_length=1, max_length=128)]
    rest: float
    full: float
    wraps: Annotated[float, Meta(gt=0)] | None = None  # 360 for a heading that leaps from 180 to -180

    def __post_init__(self) -> None:
        if not 0.0 < abs(self.full - self.rest) < math.inf:
            raise ValueError(say("mapping.no_travel", channel=self.channel))

    def read(self, channels: Channels) -> float:
        """A channel that the device does not send is at rest."""
        value = channels.get(self.channel)
        if value is None:
            return 0.0
        if self.wraps:
            value = self.rest + math.remainder(value % self.wraps - self.rest % self.wraps, self.wraps)
        return travel(value, self.rest, self.full)

    def overlaps(self, other: "Travel") -> bool:
        """Whether one movement works both. Two controls may share a channel, in opposite directions."""
        return self.channel == other.channel and (self.full > self.rest) == (other.full > other.rest)


class Mapping(Struct, frozen=True, omit_defaults=True):
    """A control that is left out stays as the device itself works it."""

    left: Travel | None = None
    right: Travel | None = None
    throttle: Travel | None = None
    brake: Travel | None = None
    action: Travel | None = None
    handbrake: Travel | None = None
    camera: Travel | None = None
    reset: Travel | None = None
    mode: Travel | None = None

    def travels(self) -> dict[str, Travel]:
        return {control: each for control, each in structs.asdict(self).items() if each is not None}
