"""Two axes, as phones and scripts send them: x steers, y above 0 is throttle and below 0 is brake."""

from collections.abc import Mapping

from anywheel_hub.sources.source import Source, known_buttons
from anywheel_protocol import Sample
from anywheel_protocol.phone_messages import PhoneSample

MAX_TILT_G = 16.0


class Stick(Source):
    def _read_stick(
        self,
        sample: Sample | PhoneSample,
        now_ns: int,
        pedals: Mapping[str, float] | None = None,
        channels: Mapping[str, float] | None = None,
    ) -> None:
        """`pedals` may give `throttle`, `brake` or both, in place of what y says of each."""
        x, y, tilt = sample.x, sample.y, sample.tilt
        if tilt is not None:
            tilt = (_clamp_tilt(tilt[0]), _clamp_tilt(tilt[1]))
        self._hear(now_ns, sample.seq, {"x": x, "y": y, **pedals} if pedals else {"x": x, "y": y}, tilt)
        if channels is not None:
            self._take_channels(channels)
        throttle, brake = _pedal(y), _pedal(-y)
        if pedals:
            throttle, brake = _pedal(pedals.get("throttle", throttle)), _pedal(pedals.get("brake", brake))
            y = throttle - brake
        self._aim(x, throttle, brake)
        held = self._directions(self.steer.target, y)
        buttons = known_buttons(sample.held) if sample.held else ()
        if buttons:
            held = known_buttons(held, buttons)
        # With tilt in the sample, x may come from it, and so is no sign of a touch.
        touching = throttle > 0.0 or brake > 0.0 or (tilt is None and x != 0.0 and self.steer.target != 0.0)
        self._press(held, sample.presses, acting=touching or bool(buttons))


def _pedal(value: float) -> float:
    return 1.0 if value > 1.0 else value if value > 0.0 else 0.0


def _clamp_tilt(tilt_g: float) -> float:
    return max(-MAX_TILT_G, min(MAX_TILT_G, tilt_g))
