"""The programs that have lately asked for the vehicles. No I/O, and no clock."""

from anywheel_protocol.vehicle_messages import WATCH_LAPSES_NS

MAX_WATCHERS = 32

Route = tuple[bytes, ...]


class VehicleWatchers:
    def __init__(self) -> None:
        self._asked_ns: dict[Route, int] = {}

    def admit(self, route: Route, now_ns: int) -> bool:
        """False if there are too many already."""
        if route not in self._asked_ns and len(self.current(now_ns)) >= MAX_WATCHERS:
            return False
        self._asked_ns[route] = now_ns
        return True

    def current(self, now_ns: int) -> list[Route]:
        self._asked_ns = {route: ns for route, ns in self._asked_ns.items() if now_ns - ns < WATCH_LAPSES_NS}
        return list(self._asked_ns)
