"""A micro:bit held like a wheel: tilt steers, B is the throttle and A the brake."""

from collections import Counter, deque
from collections.abc import Mapping
from typing import Any

from anywheel_hub.settings import MicrobitShaping, Settings
from anywheel_hub.shaping.chord import Chord
from anywheel_hub.sources.serial_lines import Fault, Line
from anywheel_hub.sources.source import Source
from anywheel_protocol.messages import MAX_CHANNELS

MG_PER_G = 1024.0

_SLOW_INTERVAL_S = 0.25
_BURST_S = 0.01
_ENOUGH_INTERVALS = 4
_GARBLED_BEFORE_HINT = 10  # in a row: a stray line or a greeting is no cause for advice
_UNDRIVEN_BEFORE_HINT = 3
_AT_REST = Line(0.0, 0, drives=False)


class Microbit(Source):
    kind = "microbit"
    shaping: MicrobitShaping

    def __init__(self, source_id: str, settings: Settings, name: str = "") -> None:
        super().__init__(source_id, settings, name)
        self._chord = Chord()
        self._down_ns: dict[str, int] = {}
        self._totals = Counter(dict.fromkeys(("up", "down", "action", "mode"), 0))
        self._intervals_s: deque[float] = deque(maxlen=8)
        self._round_ns: int | None = None
        self._round_names: set[str] = set()
        self._driving, self._driving_ns = _AT_REST, 0  # the last line with controls in it
        self._skipped_in_a_row = self._undriven_in_a_row = 0
        self.faults: Counter[Fault] = Counter()  # how often each has deserved its hint
        self.is_slow = False  # of late
        self.received_bytes = 0  # on its cable, whether or not they made a line

    def read(self, line: Line, now_ns: int) -> None:
        self._skipped_in_a_row = 0
        channels = self._channels_of(line)
        line = self._in_force(line, now_ns)
        shaping = self.shaping
        ab = 0 if line.both else line.ab
        tilt = (line.x / MG_PER_G,) if line.y is None else (line.x / MG_PER_G, line.y / MG_PER_G)
        self._hear(now_ns, self.seq + 1, _raw(line) if line.drives else {}, tilt if line.drives else None)
        self._take_channels(channels, shaping.lost_after_max_s)
        self._aim(line.x / shaping.full_lock_mg, float(ab > 0), float(ab < 0))
        wait_s = 0.0 if line.both is None else shaping.chord_wait_s  # no BOTH field, so no chord can follow
        held, pressed = self._chord.update(ab, bool(line.both), now_ns, wait_s, shaping.mode_after_s)
        self._totals.update(pressed)
        self._down_ns = self._chord.down_ns
        self._press(self._directions(self.steer.target) + held, self._totals, acting=bool(ab or line.both))

    def tick(self, now_ns: int) -> None:
        if self._driving.drives and now_ns - self._driving_ns >= self.lost_after_s() * 1e9:
            self.lose(now_ns)  # lines with only channels do not keep a pedal down
        super().tick(now_ns)

    def pressed_ns(self, button: str) -> int:
        return self._down_ns.get(button, self.heard_ns)

    def skip(self, fault: Fault) -> None:
        self.dropped += 1
        self._skipped_in_a_row += 1
        if fault is not Fault.GARBLED or self._skipped_in_a_row >= _GARBLED_BEFORE_HINT:
            self._advise(fault)

    def unplug(self, now_ns: int) -> None:
        """Forgets what was learnt of the board's program, since it may come back with another."""
        self.lose(now_ns)
        self._intervals_s.clear()
        self._round_ns, self._round_names = None, set()
        self.hints.clear()
        self.faults.clear()
        self.is_slow = False

    def lose(self, now_ns: int) -> None:
        super().lose(now_ns)
        self._chord, self._driving = Chord(), _AT_REST

    def lost_after_s(self) -> float:
        shaping = self.shaping
        intervals_s = sorted(self._intervals_s)
        if len(intervals_s) >= _ENOUGH_INTERVALS:
            usual_s = intervals_s[-2]  # ignores one hiccup, yet suits a program that sends in bursts
        elif intervals_s and intervals_s[-1] > _BURST_S:
            usual_s = intervals_s[-1]
        else:
            usual_s = shaping.lost_after_max_s  # its pace is not known yet
        return max(shaping.lost_after_s, min(shaping.lost_after_lines * usual_s, shaping.lost_after_max_s))

    def _advise(self, fault: Fault) -> None:
        self.hint(fault.value)
        self.faults[fault] += 1

    def _channels_of(self, line: Line) -> Mapping[str, float]:
        return line.channels

    def _in_force(self, line: Line, now_ns: int) -> Line:
        """Times the line, and returns the one whose controls hold. A line of channels leaves them be."""
        if line.drives:
            self._driving, self._driving_ns, self._undriven_in_a_row = line, now_ns, 0
            if line.starts_round:
                self._time_round(now_ns)
        elif not self._driving.drives and not self._round_names.isdisjoint(line.channels):
            self._round_names = set(line.channels)
            self._time_round(now_ns)
            self._undriven_in_a_row += 1
            if self._undriven_in_a_row >= _UNDRIVEN_BEFORE_HINT:
                self._advise(Fault.UNKNOWN_NAME)
        elif len(self._round_names) < MAX_CHANNELS:
            self._round_names.update(line.channels)
        return self._driving

    def _time_round(self, now_ns: int) -> None:
        if self._round_ns is not None:
            self._intervals_s.append((now_ns - self._round_ns) / 1e9)
            self.is_slow = sum(each_s > _SLOW_INTERVAL_S for each_s in self._intervals_s) >= _ENOUGH_INTERVALS
            if self.is_slow and self._driving.drives:
                self.hint("hint.slow")
        self._round_ns = now_ns


def _raw(line: Line) -> dict[str, Any]:
    raw = {"x": round(line.x), "ab": line.ab}
    if line.y is not None:
        raw["y"] = round(line.y)
    if line.both is not None:
        raw["both"] = int(line.both)
    return raw
