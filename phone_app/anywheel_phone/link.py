"""The phone's side of the protocol, with one hub. No I/O, and no clock."""

import math
import statistics
from collections import deque
from enum import StrEnum

from anywheel_phone import wire

_REPEAT_S = 0.03  # frames come late, and the hub wants 20 samples a second
_HELLO_EVERY_S = 0.5
_HELLO_AFTER_REFUSAL_S = 2.5  # the hub allows a try every 2 s
_PING_EVERY_S = 1.0
_SILENT_AFTER_S = 1.5
_NO_ANSWER_AFTER_S = 4.0


class State(StrEnum):
    CONNECTING = "connecting"
    NO_ANSWER = "no_answer"
    CONNECTED = "connected"
    RECONNECTING = "reconnecting"
    TOO_MANY_TRIES = "too_many_tries"
    HUB_FULL = "hub_full"
    REMOVED = "removed"
    WRONG_CODE = "wrong_code"
    REFUSED = "refused"


NEEDS_THE_PERSON = (State.WRONG_CODE, State.REFUSED)
_REFUSALS = {
    "wrong code": State.WRONG_CODE,
    "too many tries": State.TOO_MANY_TRIES,
    "hub is full": State.HUB_FULL,
    "removed": State.REMOVED,
}


class Link:
    def __init__(self, code: str, phone_id: str, name: str, now_s: float) -> None:
        self.state = State.CONNECTING
        self.status = wire.Status()
        self.hub_name = ""
        self._hello = wire.encode("hello", code=code, id=phone_id, name=name)
        self._token: str | None = None
        self._seq = 0
        self._sent: dict[str, object] = {}
        self._heard_s = now_s
        self._hello_due_s = self._sample_due_s = self._ping_s = -math.inf
        self._ping_seq = 0
        self._round_trips: deque[float] = deque(maxlen=5)

    @property
    def round_trip_s(self) -> float | None:
        return statistics.median(self._round_trips) if self._round_trips else None

    def due(self, controls: dict[str, object], now_s: float) -> list[bytes]:
        """The datagrams to send now."""
        self._notice_silence(now_s)
        if self.state in NEEDS_THE_PERSON:
            return []
        if self._token is None:
            if now_s < self._hello_due_s:
                return []
            self._hello_due_s = now_s + _HELLO_EVERY_S
            return [self._hello]
        # Samples go on through a silence: a hub that is back takes them, and a new one refuses the token.
        datagrams = self.sample(controls) if controls != self._sent or now_s >= self._sample_due_s else []
        if datagrams:
            self._sample_due_s = now_s + _REPEAT_S
        # A status leaves on the hub's timer and so cannot time the trip; `discover` is answered at once.
        if now_s - self._ping_s >= _PING_EVERY_S:
            self._ping_s, self._ping_seq = now_s, self._ping_seq + 1
            datagrams.append(wire.discover(self._ping_seq))
        return datagrams

    def sample(self, controls: dict[str, object]) -> list[bytes]:
        """A sample whether or not one is due; nothing before pairing."""
        if self._token is None:
            return []
        self._seq += 1
        self._sent = controls
        return [wire.encode("sample", token=self._token, seq=self._seq, **controls)]

    def receive(self, message: wire.FromHub, now_s: float) -> None:
        match message:
            case wire.Welcome(token):
                self._token, self.state, self._heard_s = token, State.CONNECTED, now_s
            case wire.Status() if self._token is not None:
                self.status, self.state, self._heard_s = message, State.CONNECTED, now_s
            case wire.Refused("unknown token"):
                if self._token is not None:
                    self._token = None
                    self._drop_to(State.RECONNECTING)
            case wire.Refused(reason) if self._token is None or reason == "removed":
                self._token = None
                self._drop_to(_REFUSALS.get(reason, State.REFUSED))
                self._hello_due_s = now_s + _HELLO_AFTER_REFUSAL_S
            case wire.HubHere(name, _, seq) if seq == self._ping_seq:
                self.hub_name = name
                self._round_trips.append(now_s - self._ping_s)

    def _notice_silence(self, now_s: float) -> None:
        silent_s = now_s - self._heard_s
        if self.state is State.CONNECTED and silent_s > _SILENT_AFTER_S:
            self._drop_to(State.RECONNECTING)
        elif self.state is State.CONNECTING and silent_s > _NO_ANSWER_AFTER_S:
            self.state = State.NO_ANSWER

    def _drop_to(self, state: State) -> None:
        self.state, self.status = state, wire.Status()
        self._round_trips.clear()
