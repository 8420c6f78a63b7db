"""The hub without its sockets, and what must hold of it whatever it is sent."""

import json
import math
import re
from collections.abc import Iterator

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Commands
from anywheel_hub.phrases import say
from anywheel_hub.round_commands import RoundCommands
from anywheel_hub.settings import Settings
from anywheel_hub.sources.channels import is_channel_name
from anywheel_hub.switchboard import MAX_KNOWN_PHONES, MAX_SOURCES, Switchboard
from anywheel_protocol import Snapshot, codec
from anywheel_protocol.messages import MAX_CHANNELS, Command
from checks.fuzz.mutation import BREAK

PHRASES = say.in_language("en")
START_NS = 10**12

_PAUSES_S = (0.02, 0.0, 0.001, 0.13, 0.45, 3.1, 11.0, 601.0)  # each just past one of the hub's limits
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_TIMEOUT_NS = 10 * 10**9


class Hub:
    def __init__(self, seats: int) -> None:
        self.now_ns = START_NS
        self.board = Switchboard(Settings(), seats)
        self.commands = Commands(self.board, PHRASES, dict)
        self._rounds = RoundCommands(self.commands, self.board, lambda: self.now_ns / 1e9)
        self._announcer = Announcer(check_text, PHRASES, quiet=False)

    def messages(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """The first byte of each part picks one of four senders, and the pause that comes after it."""
        for part in filter(None, data.split(BREAK)[:100]):
            yield part[0] >> 3 & 3, part[1:]
            self._check()
            self._wait(round(_PAUSES_S[part[0] & 7] * 1e9))
        check_info(self.commands, self.now_ns)
        self._wait(_LONGEST_TIMEOUT_NS)
        assert all(seat.status != "live" for seat in self._check().seats), "a silent source is still live"

    def _wait(self, pause_ns: int) -> None:
        self.now_ns += pause_ns
        self.board.tick(self.now_ns)
        self.commands.tick(self.now_ns)
        self._rounds.tick(self.now_ns)
        self._announcer.watch(self.board)

    def _check(self) -> Snapshot:
        board, snapshot = self.board, self.board.snapshot(self.now_ns)
        check_snapshot(snapshot)
        placed = [each.source for each in (*snapshot.seats, *snapshot.queue) if each.source]
        assert len(placed) == len(set(placed)), "a source is in two places"
        assert set(placed) <= set(board.sources), "a forgotten source has a place"
        assert len(board.sources) <= MAX_SOURCES + MAX_KNOWN_PHONES
        return snapshot


def step(message: bytes, sender: int = 0, pause: int = 0) -> bytes:
    return bytes([sender << 3 | pause]) + message


def check_snapshot(snapshot: Snapshot) -> None:
    codec.decode_snapshot(codec.encode(snapshot))
    json.loads(codec.encode_json(snapshot))
    for seat in snapshot.seats:
        assert -1 <= seat.steer <= 1 and 0 <= seat.throttle <= 1 and 0 <= seat.brake <= 1, seat
        assert all(abs(tilt_g) < 1000 for tilt_g in seat.tilt or ()), seat
        assert seat.status == "live" or not (seat.steer or seat.throttle or seat.brake or seat.held), seat
        assert seat.status == "live" or not seat.channels, seat
        assert len(seat.channels) <= MAX_CHANNELS and all(map(math.isfinite, seat.channels.values())), seat
        assert all(map(is_channel_name, seat.channels)), seat
        assert all(0 <= total < 10**6 for total in seat.presses.values()), "a reader loops over presses"
    for each in (*snapshot.seats, *snapshot.queue):
        check_text(each.name)


def check_info(commands: Commands, now_ns: int) -> None:
    reply = commands.run(Command(1, "info"), b"dashboard", now_ns)
    assert codec.decode_reply(codec.encode(reply)).ok
    json.loads(codec.encode_json(reply))


def check_text(text: str) -> None:
    assert not _UNSAFE.search(text), f"{text!r} is not safe on a terminal"
