"""Which sounds a car makes, how loud and how high. It plays nothing itself."""

import math

from anywheel_renderer.physics.engine_spec import EngineSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.sound import blows, rain, rolling
from anywheel_renderer.sound.engine import engine_loop, loop_rpm
from anywheel_renderer.sound.mix import Level, Mix, Sounds
from anywheel_renderer.world.ground import Surface

# Playing a loop faster raises the exhaust's resonances too, so each serves only a band of speeds.
_BAND_RATIO = 1.75
_CROSSFADE = 0.3  # of the way from one band to the next
# The loudest loops and the loudest blows add up to 1, so that nothing clips.
_LOOPS_VOLUME, _CRASH_VOLUME, _KNOCK_VOLUME = 0.6, 0.4, 0.22
_HARD_IMPACT_MPS = 10.0
_LOOSE: dict[int, str] = {Surface.GRAVEL: "gravel", Surface.GRASS: "grass"}


class Soundtrack:
    def __init__(self, engine: EngineSpec) -> None:
        self._engine = engine
        lowest = 1.15 * engine.idle_rpm
        count = max(round(math.log(engine.redline_rpm / lowest, _BAND_RATIO)), 1) + 1
        self._bands = [loop_rpm(lowest * _BAND_RATIO**i) for i in range(count)]
        self._collisions = self._cones_hit = 0
        self._impact_mps = 0.0

    def sounds(self) -> Sounds:
        loops = {
            _engine_name(band, loaded): engine_loop(rpm, self._engine.cylinders, loaded=loaded)
            for band, rpm in enumerate(self._bands)
            for loaded in (False, True)
        }
        loops |= {
            "squeal": rolling.squeal(),
            "gravel": rolling.gravel(),
            "grass": rolling.grass(),
            "wind": rolling.wind(),
            "rain": rain.patter(),
            "spray": rain.spray(),
        }
        return Sounds(loops, {"crash": blows.crash(), "knock": blows.knock()})

    def loops(self, state: CarState, wetness: float = 0.0, cover: float = 0.0) -> Mix:
        """`wetness` is the weather's rain, and `cover` how far the car is in a tunnel, from 0 to 1."""
        speed_mps = math.hypot(*state.velocity)
        mix = self._engine_mix(state) | _tyre_mix(state, speed_mps, wetness)
        mix["rain"] = Level(0.2 * wetness * (1 - cover))
        rush = min(speed_mps / 60, 1.0)
        mix["wind"] = Level(0.2 * rush**1.5, 0.7 + 0.8 * rush)
        scale = _LOOPS_VOLUME / max(sum(level.volume for level in mix.values()), _LOOPS_VOLUME)
        return {name: Level(volume * scale, pitch) for name, (volume, pitch) in mix.items() if volume > 0}

    def blows(self, state: CarState, cones_hit: int) -> Mix:
        """What has been struck since the last call."""
        struck = {}
        # An impact is counted as it begins, and may turn out far harder a frame later.
        if state.collisions > self._collisions or state.impact > 2 * self._impact_mps:
            self._impact_mps = state.impact
            force = min(state.impact / _HARD_IMPACT_MPS, 1.0)
            struck["crash"] = Level(_CRASH_VOLUME * math.sqrt(force), 1.25 - 0.4 * force)
        elif cones_hit > self._cones_hit:
            struck["knock"] = Level(_KNOCK_VOLUME, 0.9 + 0.1 * (cones_hit % 4))
        self._collisions, self._cones_hit = state.collisions, cones_hit
        return struck

    def _engine_mix(self, state: CarState) -> dict[str, Level]:
        rpm, load = max(state.rpm, self._engine.idle_rpm), _share(state.engine_load)
        volume = (0.2 + 0.12 * _share(rpm / self._engine.redline_rpm)) * (1 + 0.3 * load)
        low = sum(rpm > band for band in self._bands[1:-1])
        way = math.log(rpm / self._bands[low]) / math.log(self._bands[low + 1] / self._bands[low])
        upper = _share(0.5 + (way - 0.5) / _CROSSFADE)
        # Square roots keep the power steady through a crossfade.
        return {
            _engine_name(band, loaded): Level(volume * math.sqrt(share * part), rpm / self._bands[band])
            for band, share in ((low, 1 - upper), (low + 1, upper))
            for loaded, part in ((False, 1 - load), (True, load))
        }


def _tyre_mix(state: CarState, speed_mps: float, wetness: float) -> dict[str, Level]:
    pace = min(speed_mps / 25, 1.0)
    sliding, loose = 0.0, dict.fromkeys(_LOOSE.values(), 0.0)
    for wheel in state.wheels:
        if wheel.load_n <= 0:
            continue
        if wheel.surface in _LOOSE:
            loose[_LOOSE[wheel.surface]] += (pace + 0.5 * wheel.skid) / len(state.wheels)
        else:
            sliding += wheel.skid
    mix = {name: Level(0.3 * math.sqrt(amount), 0.75 + 0.6 * pace) for name, amount in loose.items()}
    mix["squeal"] = Level(0.3 * _share(sliding / 2) * (1 - 0.7 * wetness), 0.88 + 0.2 * pace)
    mix["spray"] = Level(0.16 * wetness * pace * (not state.off_road), 0.8 + 0.4 * pace)
    return mix


def _engine_name(band: int, loaded: bool) -> str:
    return f"engine {band} {'pulling' if loaded else 'coasting'}"


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
