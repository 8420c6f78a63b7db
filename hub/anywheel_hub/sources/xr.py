"""A VR driver's hands: they turn the wheel, and work the pedals with the triggers or the left stick."""

import copy
from typing import Any, Self

from anywheel_hub.settings import Settings, XrShaping
from anywheel_hub.shaping.axis import shape_axis
from anywheel_hub.shaping.grabbed_wheel import GrabbedWheel
from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.source import known_buttons
from anywheel_protocol import HandPose, Sample

_AT_REST = HandPose()
_STOP_MARGIN_DEG = 1e-6  # for the rounding in a sum of turns


class Xr(ForwardedSource):
    kind = "xr"
    shaping: XrShaping

    def __init__(self, source_id: str, settings: Settings, name: str = "") -> None:
        super().__init__(source_id, settings, name)
        self._wheel = GrabbedWheel()

    def frozen(self) -> Self:
        twin = super().frozen()
        twin._wheel = copy.deepcopy(self._wheel)
        return twin

    def steer_at(self, now_ns: int) -> float:
        if self.shaping.steer_ramp_per_s:
            return super().steer_at(now_ns)
        return self._shape_steer(self._travel(now_ns))

    def raw_at(self, now_ns: int) -> dict[str, Any]:
        angle, hands = self._wheel.angle_deg(now_ns), self._wheel.hands
        at_stop = bool(hands) and abs(angle) >= self.shaping.full_lock_deg - _STOP_MARGIN_DEG
        return {"wheel_deg": angle, "hands": hands, "at_stop": at_stop}

    def moves_until_ns(self) -> int:
        return max(super().moves_until_ns(), self._wheel.rests_from_ns)

    def lose(self, now_ns: int) -> None:
        super().lose(now_ns)
        self._wheel.reset()

    def _read(self, sample: Sample, now_ns: int) -> None:
        self._hear(now_ns, sample.seq, {})
        poses = {hand: pose for hand, pose in (("left", sample.left), ("right", sample.right)) if pose}
        if not poses:  # the headset's session lost focus
            self._wheel.reset()
            for ramp in (self.steer, self.throttle, self.brake):
                ramp.jump(0.0)
            self._press(self._directions(0.0), sample.presses, acting=False)
            return
        rim_m = sample.rim_m if sample.rim_m is not None and sample.rim_m > 0.0 else self.shaping.rim_m
        self._wheel.update(poses, rim_m, now_ns, self.shaping)
        left, right = sample.left or _AT_REST, sample.right or _AT_REST
        throttle, brake = self._pedal(right.trigger, left.stick[1]), self._pedal(left.trigger, -left.stick[1])
        self._aim(self._travel(now_ns), throttle, brake)
        buttons = known_buttons(sample.held)
        held = known_buttons(self._directions(self.steer.target, throttle - brake), buttons)
        self._press(held, sample.presses, acting=bool(self._wheel.hands or throttle or brake or buttons))

    def _travel(self, now_ns: int) -> float:
        """The wheel's angle as -1 to 1, less its dead zone."""
        lock_deg = self.shaping.full_lock_deg
        return shape_axis(self._wheel.angle_deg(now_ns) / lock_deg, self.shaping.dead_zone_deg / lock_deg)

    def _pedal(self, trigger: float, stick: float) -> float:
        travel = min(max(trigger, stick), 1.0)
        return travel if travel > self.shaping.pedal_threshold else 0.0
