"""The lines that tell a board, once it has asked, of its car's speed and impacts. No I/O, and no clock."""

from collections.abc import Mapping

from anywheel_hub.vehicles import VehicleReports
from anywheel_protocol import Vehicle

ASKING_LAPSES_NS = 5_000_000_000

_SPEED_EVERY_NS = 100_000_000


class BoardNews:
    """For one opening of a port."""

    def __init__(self, vehicles: VehicleReports) -> None:
        self._vehicles = vehicles
        self._lapses_ns = self._speed_due_ns = 0
        self._impacts: dict[tuple[str, int], int] = {}  # the totals that were last seen, by name and seat

    def asked(self, now_ns: int) -> None:
        if not self.is_wanted(now_ns):
            self._impacts.clear()
        self._lapses_ns = now_ns + ASKING_LAPSES_NS

    def is_wanted(self, now_ns: int) -> bool:
        return now_ns < self._lapses_ns

    def lines(self, seats: Mapping[str, int | None], now_ns: int) -> bytes:
        """What is due. `seats` has each remote by its name, and the board on the cable as an empty name."""
        lines = []
        self._impacts = {key: total for key, total in self._impacts.items() if seats.get(key[0]) == key[1]}
        for name, seat in seats.items():
            vehicle = None if seat is None else self._vehicles.newest(seat, now_ns)
            if vehicle and self._has_crashed(name, vehicle):
                lines.append(f"{name and f'@{name},'}impact:{vehicle.impact_mps:.1f}\n")
            if not name and now_ns >= self._speed_due_ns:
                self._speed_due_ns = max(self._speed_due_ns + _SPEED_EVERY_NS, now_ns + _SPEED_EVERY_NS // 2)
                lines.append(f"speed:{round(vehicle.speed_mps * 3.6) if vehicle else 0}\n")
        return "".join(lines).encode()

    def _has_crashed(self, name: str, vehicle: Vehicle) -> bool:
        before = self._impacts.get((name, vehicle.seat), vehicle.impacts)
        self._impacts[name, vehicle.seat] = vehicle.impacts
        return vehicle.impacts > before and not vehicle.autopilot
