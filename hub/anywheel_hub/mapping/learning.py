"""Learns a mapping from a few poses. No I/O, and no clock.

The pose at rest comes first, since it also shows how noisy each channel is.
"""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field, replace

from anywheel_hub.mapping.controls import AXES, CONTROLS, SWITCHES, Channels, Mapping, Travel
from anywheel_hub.mapping.poses import Level, Movement, Pose, measure, wander_of

STEPS = ("rest", *CONTROLS)
REST_NS = 1_200_000_000
HOLD_NS = 600_000_000

_SAMPLE_NS = 10_000_000  # a faster device is thinned out
_REMEMBERED_LEVELS = 50
_PEDAL_SLACK = 0.03  # a spring never comes back to quite the same place
_CLEARLY_BEST = 2.0
_WRONG_SORT = 0.25  # if both moved, a button is the less likely pedal, and a pedal the less likely button
_TURN_DEG = 360.0
_WIDEST_LOCK_DEG = 150.0


@dataclass(frozen=True)
class Problem:
    """Why a step did not move on. The dashboard fills its phrase `map_problem_KEY` with the values."""

    key: str
    values: dict[str, str] = field(default_factory=dict)


class Learning:
    """The steps of one device's mapping.

    Give it every sample through `observe`, and call `confirm` when the person has done `step`.
    """

    def __init__(self, earlier: Mapping) -> None:
        """What `earlier` has stays, unless it is learnt again or dropped."""
        self.problem: Problem | None = None
        self.chosen: str | None = None  # the channel that the host has picked for this step
        self.earlier = earlier.travels()
        self._number = 0
        self._rest: Pose = {}
        self._learnt: dict[str, Movement | None] = {}  # None for a control that was dropped
        self._poses: dict[str, Pose] = {}
        self._recent: deque[tuple[int, Channels]] = deque()
        self._values: dict[str, set[float]] = defaultdict(set)  # the first three of each channel
        self._taps: dict[str, float] = {}  # switches that left their rest in this step, the latest last
        self._measured_at_ns: int | None = None
        self._levels: dict[str, deque[Level]] = {}  # of each channel, one for each HOLD_NS of late
        self._noted_ns = 0

    @property
    def step(self) -> str | None:
        """None once there is nothing left to ask."""
        return STEPS[self._number] if self._number < len(STEPS) else None

    @property
    def is_measuring(self) -> bool:
        return self._measured_at_ns is not None

    @property
    def has_tap(self) -> bool:
        """Whether a button has been tapped for this step, so that there is nothing to measure."""
        return self._tap() is not None

    @property
    def mapping(self) -> Mapping:
        """What has been learnt so far. Half of the steering is left out."""
        steps = {c: each for c, each in self._learnt.items() if c != "left" or "right" in self._learnt}
        new = {
            control: each.travel(0.0 if control in ("left", "right", *SWITCHES) else _PEDAL_SLACK)
            for control, each in steps.items()
            if each is not None
        }
        kept = {
            control: old
            for control, old in self.earlier.items()
            if control not in steps and not any(map(old.overlaps, new.values()))
        }
        return Mapping(**kept, **new)

    def observe(self, channels: Channels, now_ns: int) -> None:
        """Call it on each tick too, with the last values that were heard."""
        recent = self._recent
        self._note_switches(channels, recent[-1][1] if recent else {})
        if len(recent) > 1 and recent[-1][0] - recent[-2][0] < _SAMPLE_NS:
            recent.pop()
        recent.append((now_ns, dict(channels)))
        while now_ns - recent[0][0] > self._window_ns:
            recent.popleft()
        if now_ns - self._noted_ns >= HOLD_NS:
            self._note_levels(now_ns)
        if self._measured_at_ns is not None and now_ns >= self._measured_at_ns:
            self._take_pose()

    def confirm(self, now_ns: int) -> None:
        """Takes the tapped button, or else begins to measure the pose."""
        if self.has_tap:
            self._take_pose()
        elif not self.is_measuring:
            self.problem, self._measured_at_ns = None, now_ns + self._window_ns

    def choose(self, channel: str | None) -> None:
        self.chosen, self.problem = channel, None

    def skip(self, *, drop: bool = False) -> None:
        """Left and right go together."""
        controls = ("left", "right") if self.step in ("left", "right") else (STEPS[self._number],)
        for control in controls:
            self._learnt.pop(control, None)
        self._learnt |= dict.fromkeys(controls if drop else ())
        self._go_to(STEPS.index(controls[-1]) + 1)

    def back(self) -> None:
        number = max(self._number - 1, 0)
        if STEPS[number] == "right" and self._learnt.get("left") is None:
            number -= 1
        self._learnt = {step: each for step, each in self._learnt.items() if step in STEPS[:number]}
        self._go_to(number)

    def guess(self) -> Movement | None:
        """What `confirm` would take now."""
        found = self._find(self._pose()) if self._recent and self.step in CONTROLS else None
        return found if isinstance(found, Movement) else None

    @property
    def _window_ns(self) -> int:
        return REST_NS if self.step == "rest" else HOLD_NS

    def _pose(self) -> Pose:
        return measure([channels for _, channels in self._recent])

    def _note_levels(self, now_ns: int) -> None:
        self._noted_ns, before = now_ns, self._levels
        self._levels = {}
        for name, level in self._pose().items():
            self._levels[name] = deque([*before.get(name, ()), level], _REMEMBERED_LEVELS)

    def _go_to(self, number: int) -> None:
        self._number, self._taps = number, {}
        self.problem = self.chosen = self._measured_at_ns = None

    def _take_pose(self) -> None:
        step, pose = STEPS[self._number], self._pose()
        self._measured_at_ns = None
        if step == "rest":
            self._rest = pose
        elif isinstance(found := self._find(pose), Problem):
            self.problem = found
            return
        else:
            self._learnt[step], self._poses[step] = found, pose
            if step == "right" and (both := self._around_the_seam(found)):
                self._learnt["left"], self._learnt["right"] = both
        self._go_to(self._number + 1)

    # Which channel is meant.

    def _find(self, pose: Pose) -> Movement | Problem:
        if tap := self._tap():
            return tap
        moves = [
            Movement(name, rest, pose[name], wander_of(self._levels.get(name, ())))
            for name, rest in self._rest.items()
            if name in pose
        ]
        if self.chosen is not None:
            found = [each for each in moves if each.channel == self.chosen and each.is_measurable]
        else:
            found = [each for each in moves if each.is_deliberate]
        found.sort(key=self._clarity, reverse=True)
        free = [each for each in found if self._job_of(each) is None]
        if not free:
            return self._why_none(found, pose)
        if self.step == "right" and self.chosen is None and (left := self._learnt["left"]):
            if same := next((each for each in free if each.channel == left.channel), None):
                return same
            if not (self._is_button(left.channel) and self._is_button(free[0].channel)):
                return Problem("other_channel", {"channel": free[0].channel, "left": left.channel})
        if len(free) > 1 and self._clarity(free[0]) < _CLEARLY_BEST * self._clarity(free[1]):
            return Problem("unclear", {"channel": free[0].channel, "other": free[1].channel})
        return free[0]

    def _why_none(self, taken: list[Movement], pose: Pose) -> Problem:
        if late := [name for name in pose if name not in self._rest and self.chosen in (None, name)]:
            return Problem("late", {"channel": late[0]})
        if taken:
            return Problem("taken", {"channel": taken[0].channel, "control": self._job_of(taken[0]) or ""})
        return Problem("still") if self.chosen is None else Problem("chosen_still", {"channel": self.chosen})

    def _clarity(self, move: Movement) -> float:
        """A sensor that wandered through the earlier poses is less likely to be meant now."""
        others = (
            self._poses[step].get(move.channel, move.rest)
            for step, learnt in self._learnt.items()
            if learnt and learnt.channel != move.channel
        )
        clarity = move.clarity(max((abs(each.value - move.rest.value) for each in others), default=0.0))
        return clarity * (_WRONG_SORT if self._is_button(move.channel) == (self.step in AXES) else 1.0)

    def _job_of(self, move: Movement) -> str | None:
        """The control that this movement works already."""
        if self.step == "right" and self._around_the_seam(move):
            return None
        travel = Travel(move.channel, move.rest.value, move.held.value)
        for control, learnt in self._learnt.items():
            is_wheel = control in ("left", "right") and self.step != "right"
            if learnt and learnt.channel == move.channel and (is_wheel or learnt.travel().overlaps(travel)):
                return control
        return None

    def _around_the_seam(self, right: Movement) -> tuple[Movement, Movement] | None:
        """Left and right of a heading in degrees, if it leaps by a whole turn on the way to one of them."""
        left, centre = self._learnt.get("left"), right.rest.value
        if left is None or left.channel != right.channel:
            return None
        ends = (left.held.value, right.held.value)
        values = (centre, *ends)
        is_angle = max(map(abs, values)) <= _TURN_DEG / 2 or 0.0 <= min(values) <= max(values) <= _TURN_DEG
        if not is_angle or min(ends) < centre < max(ends):
            return None
        turns = [math.remainder(end - centre, _TURN_DEG) for end in ends]
        if turns[0] * turns[1] >= 0.0 or max(map(abs, turns)) > _WIDEST_LOCK_DEG:
            return None
        left, right = (
            replace(move, held=replace(move.held, value=centre + turn), wraps=_TURN_DEG)
            for move, turn in zip((left, right), turns, strict=True)
        )
        return (left, right) if left.is_measurable and right.is_measurable else None

    # Switches, which need only be tapped.

    def _is_switch(self, channel: str) -> bool:
        return len(self._values[channel]) <= 2

    def _is_button(self, channel: str) -> bool:
        return self._values[channel] <= {0.0, 1.0}

    def _note_switches(self, channels: Channels, before: Channels) -> None:
        for name, value in channels.items():
            if name in self._rest or self.step == "rest":
                if self._is_switch(name):
                    self._values[name].add(value)
                if name in self._rest and before.get(name) == self._rest[name].value != value:
                    self._taps.pop(name, None)
                    self._taps[name] = value

    def _tap(self) -> Movement | None:
        """The last free switch that was pressed, if this step asks for a button."""
        for name, value in reversed(self._taps.items()) if self.step in SWITCHES else ():
            move = Movement(name, self._rest[name], Level(value, 0.0, 0.0))
            is_wanted = self._is_switch(name) and self.chosen in (None, name)
            if is_wanted and move.is_deliberate and self._job_of(move) is None:
                return move
        return None
