"""The renderer's end of the hub: forwards raw samples, and reads the seats that come back."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from anywheel_protocol import Address, Client, Feedback, Reading, Sample, SeatState, Vehicle
from anywheel_renderer.shell.hub_info import HubInfo
from anywheel_renderer.shell.identity import claim_window_id

_HEARTBEAT_S = 0.05
_TORQUE_S = 0.005  # a wheel's force is sent on each frame, since a late one makes it swing
# A late echo leaves the wheel a whole frame behind, so a slow computer's frames wait longer for it.
_ECHO_WAIT_SHARE, _SHORTEST_WAIT_S, _LONGEST_WAIT_S = 1 / 6, 0.002, 0.01
_VEHICLES_APART_S = 0.004  # so that a run that is faster than real time does not flood the hub


class Link:
    def __init__(self, address: Address) -> None:
        self.client = Client(address)
        self.reading = Reading()
        self._info = HubInfo(address)
        self._id, self._claim = claim_window_id()
        self._seq, self._echo_came = 0, True
        self._vehicles_wanted: Mapping[str, Any] | None = None
        self._awaited: dict[str, int] = {}
        self._newest: dict[str, int] = {}
        self._keys: tuple[str, ...] = ()
        self._read_s = self._keys_sent_s = self._feedback_sent_s = self._vehicles_sent_s = 0.0

    def source(self, kind: str) -> str:
        """The hub's name for our source of this kind."""
        return f"{kind}:{self._id}"

    def is_newest(self, seat: SeatState) -> bool:
        """Whether a seat shows the last sample that we sent for it."""
        return seat.sample_seq == self._newest.get(seat.source or "")

    def forward(self, kind: str, **fields: Any) -> None:
        self._seq += 1
        self._awaited[self.source(kind)] = self._newest[self.source(kind)] = self._seq
        self.client.send(Sample(kind, self._id, self._seq, **fields))

    def forward_keys(self, changes: Sequence[tuple[str, ...]]) -> None:
        """One sample for each change, so that a tap between two frames counts, and a heartbeat."""
        now = time.perf_counter()
        if not changes and now - self._keys_sent_s >= _HEARTBEAT_S:
            changes = [self._keys]
        for self._keys in changes:
            self._keys_sent_s = now
            self.forward("keyboard", keys=self._keys)

    def read(self) -> Reading:
        """The seats. If one of ours drives, first give its newest sample a moment to come back shaped."""
        last_s, self._read_s = self._read_s, time.perf_counter()
        for seat in self.reading.seats:
            if seat.status == "live" and seat.source in self._awaited:
                wait_s = self._echo_wait_s(self._read_s - last_s)
                self._echo_came = self.client.wait_for(seat.source, self._awaited[seat.source], wait_s)
        self._awaited.clear()
        self.reading = self.client.latest()
        return self.reading

    def _echo_wait_s(self, frame_s: float) -> float:
        """The shortest while echoes fail, as they all do when the seat is given a delay."""
        return min(max(_ECHO_WAIT_SHARE * frame_s * self._echo_came, _SHORTEST_WAIT_S), _LONGEST_WAIT_S)

    def send_feedback(self, feedback: Callable[[], Sequence[Feedback]]) -> None:
        """Only for the seats that somebody holds."""
        if not (held := {seat.seat: seat for seat in self.reading.seats if seat.source or seat.partners}):
            return
        now = time.perf_counter()
        has_wheel = any("wheel_deg" in seat.raw and seat.kind == "gamepad" for seat in held.values())
        every_s = _TORQUE_S if has_wheel else _HEARTBEAT_S
        if self.reading.connected and now - self._feedback_sent_s >= every_s:
            self._feedback_sent_s = now
            for message in feedback():
                if message.seat in held:
                    self.client.send(message)

    def send_vehicles(self, vehicles: Callable[[], Sequence[Vehicle]]) -> None:
        """Less often while nobody reads them. A hub of the first release gets none."""
        if info := self.hub_info:  # it is empty while a busy hub is slow to answer
            self._vehicles_wanted = info.get("vehicles")
        now, wanted = time.perf_counter(), self._vehicles_wanted
        apart_s = _VEHICLES_APART_S if wanted and wanted["read"] else _HEARTBEAT_S
        if wanted and self.reading.connected and now - self._vehicles_sent_s >= apart_s:
            self._vehicles_sent_s = now
            for message in vehicles():
                self.client.send(message)

    def next_input(self) -> None:
        self.client.post("pin", seat=0, cycle=True)

    @property
    def hub_info(self) -> Mapping[str, Any]:
        return self._info.latest

    def close(self) -> None:
        self._info.close()
        self.client.close()
        self._claim.close()
