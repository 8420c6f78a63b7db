"""The setting that makes a device a partner: it takes no seat of its own, and adds to another's."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_hub.phrases import say
from anywheel_protocol.messages import MAX_HUB_SEATS

Part = Literal["steering", "pedals", "buttons"]


class PartnerRule(Struct, frozen=True, omit_defaults=True):
    seat: Annotated[int, Meta(ge=0, le=MAX_HUB_SEATS - 1)] | None = None  # whoever holds it
    follows: str | None = None  # or a source, into whichever seat it takes
    gives: tuple[Part, ...] = ()  # besides its channels

    def __post_init__(self) -> None:
        if (self.seat is None) == (self.follows is None):
            raise ValueError(say("mapping.seat_or_follows"))
