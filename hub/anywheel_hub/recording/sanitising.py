"""Brings a recording's values within the stream's limits, since the file may have been edited."""

from typing import Any, TypeVar

from msgspec.structs import replace

from anywheel_hub.recording.records import Heard
from anywheel_hub.shaping.axis import shape_axis
from anywheel_hub.sources.channels import within_limits
from anywheel_hub.sources.source import MAX_NAME_LENGTH
from anywheel_hub.sources.stick import MAX_TILT_G
from anywheel_plumbing.text import printable
from anywheel_protocol import SeatState, Snapshot

Controlled = TypeVar("Controlled", Heard, SeatState)

_DEEPEST = 4  # the raw values, a hand, its position, and one to spare


def sanitised_snapshot(snapshot: Snapshot) -> Snapshot:
    queue = [replace(each, name=printable(each.name, MAX_NAME_LENGTH)) for each in snapshot.queue]
    return replace(snapshot, seats=[_sanitised_seat(seat) for seat in snapshot.seats], queue=queue)


def sanitised_sample(sample: Controlled) -> Controlled:
    return replace(
        sample,
        name=printable(sample.name, MAX_NAME_LENGTH),
        steer=shape_axis(sample.steer),
        throttle=max(0.0, shape_axis(sample.throttle)),
        brake=max(0.0, shape_axis(sample.brake)),
        raw={key: value for key, value in sample.raw.items() if _suits_json(value, _DEEPEST - 1)},
        channels=within_limits(sample.channels),
    )


def _sanitised_seat(seat: SeatState) -> SeatState:
    if seat.status != "live":
        seat = replace(seat, steer=0.0, throttle=0.0, brake=0.0, tilt=None, held=(), channels={})
    if seat.tilt is not None:
        right, forward = (shape_axis(tilt_g / MAX_TILT_G) * MAX_TILT_G for tilt_g in seat.tilt)
        seat = replace(seat, tilt=(right, forward))
    if seat.turn_left_s is not None and not 0 <= seat.turn_left_s < float("inf"):
        seat = replace(seat, turn_left_s=None)
    partners = [replace(each, name=printable(each.name, MAX_NAME_LENGTH)) for each in seat.partners]
    return sanitised_sample(replace(seat, partners=tuple(partners)))


def _suits_json(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) for key in value) and _suits_json(list(value.values()), depth)
    if isinstance(value, list | tuple):
        return depth > 0 and all(_suits_json(item, depth - 1) for item in value)
    return value is None or isinstance(value, str | int | float)
