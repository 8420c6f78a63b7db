"""Measures channels that are being held still, and tells a deliberate movement from noise and drift.

Channels come in any unit, so each is judged only against its own unsteadiness and its own size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from anywheel_hub.mapping.controls import Channels, Travel

_BLOCKS = 4  # the medians of a pose's parts differ by drift, and hardly by noise
_OUTLIERS = 0.05  # of the samples at each end: an ultrasonic sensor misses an echo now and then
_CLEAR_OF_NOISE = 3.0
_CLEAR_OF_DRIFT = 8.0
_CLEAR_OF_WANDERING = 40.0  # what drifts most of the time will have gone far by the time of a pose
_LEAST_CHANGE = 0.05  # of the reading, or a thermometer's last digit would count
_STEADIEST = 0.01  # of the reading: no channel counts as steadier than this
_MOST_MARGIN = 0.3


@dataclass(frozen=True)
class Level:
    """Where one channel stood during a pose."""

    value: float
    noise: float  # from its lowest to its highest
    drift: float
    is_counting: bool = False  # it rose all the while, as a clock does


Pose = dict[str, Level]


def measure(samples: Sequence[Channels]) -> Pose:
    """The level of each channel that the newest sample has."""
    return {name: _level([each[name] for each in samples if name in each]) for name in samples[-1]}


def _level(values: list[float]) -> Level:
    ordered, size = sorted(values), -(-len(values) // _BLOCKS)
    cut = int(len(values) * _OUTLIERS)
    medians = [median_low(values[start : start + size]) for start in range(0, len(values), size)]
    noise, drift = ordered[-1 - cut] - ordered[cut], max(medians) - min(medians)
    return Level(median_low(ordered), noise, drift, values == ordered and len(set(medians)) > 2)


def wander_of(levels: Sequence[Level]) -> float:
    """How far a channel drifts even at its calmer moments. 0 if its noise explains that."""
    if 3 * sum(each.drift > each.noise / 2 for each in levels) <= len(levels):
        return 0.0
    return sorted(each.drift for each in levels)[len(levels) // 4]


@dataclass(frozen=True)
class Movement:
    """One channel's way from rest to a pose."""

    channel: str
    rest: Level
    held: Level
    wander: float = 0.0
    wraps: float | None = None

    @property
    def distance(self) -> float:
        return abs(self.held.value - self.rest.value)

    @property
    def is_measurable(self) -> bool:
        """Enough for a channel that the host has chosen."""
        return max(self.rest.noise, self.held.noise) < self.distance < 1e300

    @property
    def is_deliberate(self) -> bool:
        is_clock = self.rest.is_counting and self.held.is_counting
        least = max(
            _CLEAR_OF_NOISE * max(self.rest.noise, self.held.noise),
            _CLEAR_OF_DRIFT * max(self.rest.drift, self.held.drift),
            _CLEAR_OF_WANDERING * self.wander,
            _LEAST_CHANGE * self._size,
        )
        return self.is_measurable and self.distance > least and not is_clock

    def clarity(self, strayed: float) -> float:
        """From 0 to 100. `strayed` is how far the channel has moved when it was not asked to."""
        return self.distance / max(self.rest.drift, self.held.drift, strayed, _STEADIEST * self._size)

    def travel(self, slack: float = 0.0) -> Travel:
        """Each end is drawn in by its noise, or by `slack` of the way, so that 0 and 1 are both reached."""
        way = self.held.value - self.rest.value
        near, far = (
            min(max(end.noise / self.distance, slack), _MOST_MARGIN) for end in (self.rest, self.held)
        )
        rest, full = self.rest.value + near * way, self.held.value - far * way
        return Travel(self.channel, _tidy(rest, way), _tidy(full, way), self.wraps)

    @property
    def _size(self) -> float:
        return max(abs(self.rest.value), abs(self.held.value), self.distance)


def _tidy(value: float, way: float) -> float:
    """Rounded to a thousandth of the way or finer, for a file that people read."""
    return round(value, 3 - int(f"{way:e}".partition("e")[2]))
