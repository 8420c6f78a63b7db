"""The hub's state as OSC addresses and their values. docs/reference/outputs.md lists them."""

from collections.abc import Mapping

from msgspec import structs

from anywheel_hub.standing_vehicle import standing
from anywheel_protocol import BUTTONS, SeatState, Snapshot, Vehicle

HUB = "/anywheel/hub"  # it opens every bundle, so that a hub knows its own output
SEATS = "/anywheel/seat/"

Value = float | int | str | tuple[float, ...]

_UNSENT = ("seat", "time_ns", "v")
_VEHICLE_FIELDS = [name for name in Vehicle.__struct_fields__ if name not in _UNSENT]
_MAY_BE_UNKNOWN = {field.name for field in structs.fields(Vehicle) if field.default is None}


class Addresses:
    """Remembers what each seat had, so that what ends is sent at rest."""

    def __init__(self) -> None:
        self._used = {0}
        self._vehicles: dict[int, Vehicle] = {}
        self._channels: set[str] = set()

    def values(self, snapshot: Snapshot, vehicles: Mapping[int, Vehicle]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        channels = {}
        for seat in snapshot.seats:
            if seat.source or seat.seat in self._used:
                self._used.add(seat.seat)
                values |= _under(f"{SEATS}{seat.seat}/", _controls(seat))
            for name, value in seat.channels.items():
                channels[f"{SEATS}{seat.seat}/channel/{name}"] = float(value)
        values |= dict.fromkeys(self._channels, 0.0) | channels
        self._channels = set(channels)
        self._vehicles |= vehicles
        for number, last in self._vehicles.items():
            fields = _fields(vehicles.get(number) or standing(last))
            values |= _under(f"{SEATS}{number}/vehicle/", {"live": int(number in vehicles), **fields})
        return values


def _under(prefix: str, values: dict[str, Value]) -> dict[str, Value]:
    return {prefix + name: value for name, value in values.items()}


def _controls(seat: SeatState) -> dict[str, Value]:
    return {
        "live": int(seat.status == "live"),
        "name": seat.name,
        "steer": float(seat.steer),
        "throttle": float(seat.throttle),
        "brake": float(seat.brake),
        "tilt": seat.tilt or (0.0, 0.0),
        **{f"button/{name}": int(name in seat.held) for name in BUTTONS},
        **{f"presses/{name}": seat.presses.get(name, 0) for name in BUTTONS},
    }


def _fields(vehicle: Vehicle) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    for name in _VEHICLE_FIELDS:
        value = getattr(vehicle, name)
        if name in _MAY_BE_UNKNOWN:
            fields[f"has/{name}"] = int(value is not None)
        if value not in (None, ()):
            fields[name] = value
    return fields
