"""The newest report of each seat's vehicle. No I/O, and no clock."""

from collections.abc import Callable

from anywheel_protocol.messages import MAX_HUB_SEATS
from anywheel_protocol.vehicle_messages import STALE_AFTER_NS, WATCH_LAPSES_NS, Vehicle


class VehicleReports:
    """When two renderers report one seat, the first keeps it until it falls silent."""

    def __init__(self) -> None:
        self.after_report: list[Callable[[Vehicle], None]] = []
        self._newest: dict[int, tuple[Vehicle, bytes]] = {}
        self._read_until_ns = 0

    def take(self, vehicle: Vehicle, now_ns: int, renderer: bytes = b"") -> bool:
        """False if the report was left out."""
        seat = vehicle.seat
        if seat >= MAX_HUB_SEATS or (self.newest(seat, now_ns) and self._newest[seat][1] != renderer):
            return False
        vehicle.time_ns = now_ns
        self._newest[seat] = (vehicle, renderer)
        for step in self.after_report:
            step(vehicle)
        return True

    def newest(self, seat: int, now_ns: int) -> Vehicle | None:
        """None if it is stale."""
        vehicle, _ = self._newest.get(seat, (None, b""))
        return vehicle if vehicle and now_ns - vehicle.time_ns < STALE_AFTER_NS else None

    def fresh(self, now_ns: int) -> list[Vehicle]:
        """All that are not stale, by seat, for a reader who wants every frame."""
        self._read_until_ns = now_ns + WATCH_LAPSES_NS
        return [vehicle for seat in sorted(self._newest) if (vehicle := self.newest(seat, now_ns))]

    def describe(self, now_ns: int) -> dict[str, object]:
        seats = [seat for seat in sorted(self._newest) if self.newest(seat, now_ns)]
        return {"seats": seats, "read": now_ns < self._read_until_ns}
