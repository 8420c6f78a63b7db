"""Reads every snapshot, and times how long a seat stays live with no new sample.

The time is the hub's own. A gap between two snapshots counts as at most 50 ms, the longest that the hub
leaves by itself, so a machine that holds the hub up raises no alarm.
"""

from random import Random

import zmq

from anywheel_protocol import SeatState, Snapshot, codec
from checks.soak.day import Day

# The default `lost_after_s`; for a micro:bit, whose pace may not be known yet, `lost_after_max_s`.
LOST_AFTER_S = {"phone": 0.4, "script": 0.4, "keyboard": 0.4, "xr": 0.4, "microbit": 2.5}
GRACE_S = 0.4  # the hub notices silence on its tick, which a flood can put off

_LONGEST_GAP_S = 0.05


def _is_at_rest(seat: SeatState) -> bool:
    return not (seat.steer or seat.throttle or seat.brake or seat.held or seat.tilt)


class SeatWatch:
    def __init__(self) -> None:
        self.newest: Snapshot | None = None
        self.silences_s: dict[str, list[float]] = {kind: [] for kind in LOST_AFTER_S}
        self._silent_s = dict[int, float]()
        self._reported = set[str]()

    def follow(self, day: Day, _: Random) -> None:
        with zmq.Context.instance().socket(zmq.SUB) as stream:
            stream.setsockopt(zmq.LINGER, 0)
            stream.subscribe(b"")
            stream.connect(day.address.stream)
            while not day.over.is_set():
                if stream.poll(200):
                    self._take(day, codec.decode_snapshot(stream.recv()))

    def _take(self, day: Day, snapshot: Snapshot) -> None:
        before, self.newest = self.newest, snapshot
        day.count("snapshots checked")
        if before is None or before.hub != snapshot.hub:
            self._silent_s.clear()
            return
        gap_s = min((snapshot.time_ns - before.time_ns) / 1e9, _LONGEST_GAP_S)
        for was, seat in zip(before.seats, snapshot.seats, strict=True):
            if seat.status != "live" and not _is_at_rest(seat):
                self._fail(day, f"a {seat.kind} that is {seat.status} still holds its controls", seat)
            if (was.source, was.sample_seq, was.status) != (seat.source, seat.sample_seq, "live"):
                self._silent_s[seat.seat] = 0.0
                continue
            silent_s = self._silent_s[seat.seat] = self._silent_s.get(seat.seat, 0.0) + gap_s
            if seat.status != "live":
                self.silences_s[seat.kind].append(silent_s)
            elif silent_s > (limit_s := LOST_AFTER_S[seat.kind] + GRACE_S):
                self._fail(day, f"a silent {seat.kind} is still live after {limit_s:.1f} s", seat)

    def _fail(self, day: Day, fault: str, seat: SeatState) -> None:
        if fault not in self._reported:
            self._reported.add(fault)
            day.fail(f"stuck control: {fault}: {seat}")
