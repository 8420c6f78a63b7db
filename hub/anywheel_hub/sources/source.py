"""What every source has: shaped controls, presses, signs of life and signs of use."""

import copy
import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from anywheel_hub.mapping.mapper import Mapper
from anywheel_hub.settings import Settings, Shaping
from anywheel_hub.shaping.axis import direction, shape_axis
from anywheel_hub.shaping.presses import PressCounter
from anywheel_hub.shaping.ramp import Ramp
from anywheel_hub.sources.channels import Channels
from anywheel_hub.sources.pace import Pace
from anywheel_plumbing.text import printable
from anywheel_protocol import BUTTONS, KINDS

MAX_NAME_LENGTH = 32

_SIDEWAYS = ((), ("right",), ("left",))  # indexed by -1, 0 or 1
_LENGTHWAYS = ((), ("up",), ("down",))


class Source:
    """One input device. For each sample, a subclass calls `_hear`, `_aim` and `_press`, in that order.

    One with named values of its own calls `_take_channels` after `_hear`, so that `_aim` can map them.
    """

    kind: ClassVar[str]
    shaping: Shaping
    has_own_clock = False
    mapper: Mapper | None = None
    is_resting = False  # its mapping is being learnt, so that it must not drive
    is_partner = False  # it adds to another's seat, and takes none itself

    def __init__(self, source_id: str, settings: Settings, name: str = "", short_name: str = "") -> None:
        self.id = source_id
        self.player = source_id  # whose results these are; a phone's outlasts the hub
        self.short_name = short_name  # the hub's own name for it, which any font can draw
        self.rename(name)
        self.configure(settings)
        self.live = False
        self.heard_ns = 0
        self.lost_ns = 0
        self.seq = 0
        self.raw: dict[str, Any] = {}
        self.channels: dict[str, float] = {}  # replaced by each sample, never changed in place
        self.steer, self.throttle, self.brake = Ramp(), Ramp(), Ramp()
        self.tilt: tuple[float, float] | None = None
        self.held: tuple[str, ...] = ()
        self.pressed: Mapping[str, int] = {}  # by the newest sample
        self.acting = False  # the newest sample has a key, button, pedal or touch
        self.tilting = False  # the newest sample tilted far from where the source last was
        self.has_acted = False
        self.acted_ns = 0
        self.used_ns = 0  # as `acted_ns`, but a tilt that is only kept up counts too
        self.busy = False  # its newest sample said that its owner is setting it up
        self.missed_calls = 0  # since it was last touched
        self.samples = 0
        self.dropped = 0
        self.unshaped_steer = 0.0
        self.removed = False  # by the host: it gets no seat and no place in the queue
        self.hints: list[str] = []  # keys of phrases, each raised once
        self._presses = PressCounter()
        self._sideways = self._lengthways = 0
        self._resting_tilt: Sequence[float] = ()
        self._hint_values: dict[str, dict[str, object]] = {}
        self._channels = Channels()
        self._pace = Pace()

    @property
    def rate_hz(self) -> float:
        """0 while it is silent, and until it has been heard for long enough to tell."""
        return self._pace.rate_hz if self.live else 0.0

    @property
    def gap_ms(self) -> float:
        """The longest wait for a sample, over the same second as the rate."""
        return self._pace.gap_ms if self.live else 0.0

    def rename(self, name: str) -> None:
        self.name = printable(name.strip(), MAX_NAME_LENGTH) or self.short_name or KINDS[self.kind]

    def configure(self, settings: Settings) -> None:
        """Takes effect from the next sample."""
        self.settings = settings
        self.shaping = getattr(settings, self.kind)
        self.is_delayed = bool(self.shaping.delay_ms or self.shaping.jitter_ms)
        mapping = settings.mapping.get(self.id)
        if mapping != (self.mapper and self.mapper.mapping):
            self.mapper = Mapper(mapping) if mapping else None

    def lost_after_s(self) -> float:
        return self.shaping.lost_after_s

    def tick(self, now_ns: int) -> None:
        """Notices silence, and measures the rate."""
        if self.live and now_ns - self.heard_ns >= self.lost_after_s() * 1e9:
            self.lose(now_ns)
        if self.live:
            self._pace.tick(now_ns)

    def lose(self, now_ns: int) -> None:
        """Puts every control at rest until the next sample."""
        if self.live:
            self.lost_ns = now_ns
        self.live = self.acting = self.tilting = False
        self.tilt, self.held, self.pressed, self.unshaped_steer = None, (), {}, 0.0
        self.channels, self._channels = {}, Channels()
        for ramp in (self.steer, self.throttle, self.brake):
            ramp.jump(0.0)

    def clock_ns(self, now_ns: int) -> int:
        """The time by which its ramps and its delay run."""
        return now_ns

    def pressed_ns(self, button: str) -> int:
        """When the hub first heard of a press that is in `pressed`."""
        return self.heard_ns

    def frozen(self) -> Self:
        """A copy whose controls later samples leave alone."""
        twin = copy.copy(self)
        twin.steer, twin.throttle, twin.brake = map(copy.copy, (self.steer, self.throttle, self.brake))
        return twin

    def steer_at(self, now_ns: int) -> float:
        return self.steer.at(now_ns)

    def raw_at(self, now_ns: int) -> dict[str, Any]:
        return self.raw

    def moves_until_ns(self) -> int:
        return max(self.steer.arrives_ns, self.throttle.arrives_ns, self.brake.arrives_ns)

    def hint(self, key: str, **values: object) -> None:
        if key not in self.hints:
            self.hints.append(key)
            self._hint_values[key] = values

    def hint_values(self, key: str) -> dict[str, object]:
        """What fills the placeholders of a hint's phrase."""
        return {"name": self.name, **self._hint_values.get(key, {})}

    def _hear(self, now_ns: int, seq: int, raw: dict[str, Any], tilt: Sequence[float] | None = None) -> None:
        """Notes a valid sample. `tilt` is in g, with one value for a device that reports one axis."""
        if self.live:
            self._pace.hear(now_ns)
        else:
            self._pace = Pace(now_ns)
        self.live, self.heard_ns, self.seq, self.raw = True, now_ns, seq, raw
        self.samples += 1
        self.tilt, self.tilting = None, False
        if tilt is None:
            return
        if len(tilt) == 2:
            self.tilt = (tilt[0], tilt[1])
        if len(tilt) != len(self._resting_tilt):
            self._resting_tilt = tilt
        elif math.dist(tilt, self._resting_tilt) >= self.settings.seats.tilt_change_g > 0.0:
            self._resting_tilt, self.tilting = tilt, True

    def _take_channels(self, given: Mapping[str, float], keep_s: float = 0.0) -> None:
        """Sets `channels` to these, and to the others heard within `keep_s`. What is refused gets a hint."""
        if given or self.channels:
            for key, name in self._channels.take(given, self.heard_ns, keep_s).items():
                self.hint(key, channel=printable(name, 2 * MAX_NAME_LENGTH))
            self.channels = self._channels.values

    def _aim(self, steer: float, throttle: float, brake: float) -> None:
        """Shapes raw steering, and ramps it and the pedals (0 to 1) as the settings say."""
        shaping, now_ns = self.shaping, self.clock_ns(self.heard_ns)
        if self.is_resting:
            steer = throttle = brake = 0.0
        elif self.mapper:
            # A channel that stops while the others go on must not keep a pedal down.
            fresh = self._channels.heard_since(self.heard_ns - self.lost_after_s() * 1e9)
            steer, throttle, brake = self.mapper.axes(fresh, steer, throttle, brake)
        steer = self._shape_steer(steer)
        if shaping.steer_ramp_per_s:
            self.steer.aim(steer, now_ns, shaping.steer_ramp_per_s, shaping.steer_ramp_per_s)
        else:
            self.steer.jump(steer)
        rise, fall = shaping.pedal_ramp_per_s, shaping.pedal_release_per_s
        if rise or fall:
            self.throttle.aim(throttle, now_ns, rise, fall)
            self.brake.aim(brake, now_ns, rise, fall)
        else:
            self.throttle.jump(throttle)
            self.brake.jump(brake)

    def _shape_steer(self, steer: float) -> float:
        shaping, self.unshaped_steer = self.shaping, steer
        return shape_axis(-steer if shaping.invert else steer, shaping.dead_zone, shaping.curve)

    def _directions(self, sideways: float, lengthways: float = 0.0) -> tuple[str, ...]:
        """The direction buttons that two axes hold."""
        on, off = self.settings.directions.press_at, self.settings.directions.release_at
        self._sideways = direction(sideways, self._sideways, on, off)
        self._lengthways = direction(lengthways, self._lengthways, on, off)
        return _SIDEWAYS[self._sideways] + _LENGTHWAYS[self._lengthways]

    def _press(self, held: tuple[str, ...], totals: Mapping[str, int], acting: bool) -> None:
        """Counts presses and notes use. `acting` is true for a key, button, pedal or touch, not for tilt."""
        self.held = held
        self.pressed = self._presses.count(held, totals)
        self.acting = acting or (bool(self.pressed) and not self.pressed.keys().isdisjoint(totals))
        if self.is_resting:
            self.held, self.pressed, self.acting = (), {}, False
        elif self.mapper:
            self._press_mapped(self.mapper)
        if self.acting or self.tilting:
            self.has_acted, self.acted_ns, self.used_ns = True, self.heard_ns, self.heard_ns
        elif self.held:  # tilted into a turn and kept there
            self.used_ns = self.heard_ns

    def _press_mapped(self, mapper: Mapper) -> None:
        held, pressed = mapper.buttons(self.settings.directions.press_at, self.settings.directions.release_at)
        self.held, self.pressed = known_buttons(self.held, held), {**pressed, **self.pressed}
        self.acting |= mapper.acting


def known_buttons(*groups: Sequence[str]) -> tuple[str, ...]:
    """The buttons named in any group, once each. Other names are ignored."""
    names = {name for group in groups for name in group}
    return tuple(button for button in BUTTONS if button in names)
