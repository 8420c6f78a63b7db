"""How the vehicles round a listener sound: how loud in each ear, and how high. It plays nothing itself.

Each loop has a voice for each ear, since pyglet's drivers do not all place a sound, nor place it alike.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from anywheel_renderer.drive.scenarios.state import Figure
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.drive.traffic.state import TrafficState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.sound import passing
from anywheel_renderer.sound.engine import engine_loop, loop_rpm
from anywheel_renderer.sound.mix import HIGHEST_PITCH, LOWEST_PITCH, Level, Mix
from anywheel_renderer.sound.waves import LOOP_SAMPLES
from anywheel_renderer.world.vehicle_kinds import KINDS


class _Timbre(NamedTuple):
    make: Callable[[float, int], Array]
    rpm: float
    cylinders: int
    voices: int
    """How many vehicles with it are heard at once."""


_TIMBRES = {
    "car": _Timbre(passing.silenced_engine, loop_rpm(1700), 4, 3),
    "diesel": _Timbre(passing.diesel, loop_rpm(1150), 6, 2),
    "racer": _Timbre(partial(engine_loop, loaded=True), loop_rpm(3900), 6, 4),
}
_KINDS = {  # the timbre, its pitch at idle and before a change of gear, and its loudness
    "small_car": ("car", 0.62, 1.9, 0.5),
    "saloon": ("car", 0.55, 1.6, 0.55),
    "van": ("diesel", 0.8, 1.9, 0.6),
    "bus": ("diesel", 0.6, 1.35, 1.2),
    "lorry": ("diesel", 0.56, 1.3, 1.4),
}
_EARS = ("left", "right")
_SOUND_MPS = 343.0
_HEARD_M = 120.0
_CLOSE_M = 5.0  # nearer than this, a vehicle grows hardly any louder
_MOST_SOURCES = 12
_STEP_M = 10.0  # more than a vehicle goes in one step of the traffic
_COLUMNS = ["id", "kind", "x", "y", "z", "yaw", "speed_mps"]
_GEAR_TOPS_MPS = (4.5, 9.0, 15.0, 23.0, 42.0)
_FAR_EAR = 0.85  # 1 would leave the far ear nothing
_ENGINE_VOLUME, _ROAR_VOLUME = 0.3, 0.3
_MOST_VOLUME = 0.6  # of all loops in one ear, which leaves `Soundtrack`'s room for blows


class Source(NamedTuple):
    """A vehicle that makes a sound."""

    key: tuple[str, int]
    position: complex
    """East and north, as is the velocity."""
    z: float
    velocity: complex
    timbre: str
    pitch: float
    loudness: float


class NearbyEngines:
    def __init__(self) -> None:
        self._voices: dict[tuple[str, int], tuple[str, int]] = {}
        """The timbre and voice of each vehicle that is heard, which it keeps so that no note jumps."""

    def loops(self, state: DriveState, listener: ActorState, turn: float = 0.0) -> Mix:
        """As heard in one car, by a head that is turned that many radians to the left."""
        sources = [_of_actor(car) for car in state.cars if car.profile.id != listener.profile.id]
        if state.traffic:
            sources += _of_traffic(state.traffic, state.time_s, listener)
        if scenario := state.display.scenario:
            sources += [_of_figure(it) for it in scenario.figures if it.speed_mps and it.kind != "person"]
        return self.mix(sources, _of_actor(listener), listener.motion.yaw + turn)

    def mix(self, sources: list[Source], listener: Source, yaw: float) -> Mix:
        heard = {it.key: (it, *_carried(it, listener, yaw)) for it in sources}
        heard = {key: it for key, it in heard.items() if it[1] > 0}
        self._give_voices(sorted(heard.values(), key=lambda it: -it[0].loudness * it[1]))
        mix: dict[str, Level] = {}
        for key, (timbre, voice) in self._voices.items():
            source, gain, ears, doppler = heard[key]
            volume = _ENGINE_VOLUME * source.loudness * gain
            for ear, share in zip(_EARS, ears, strict=True):
                mix[f"{timbre} {voice} {ear}"] = Level(volume * share, _playable(source.pitch * doppler))
        for side, ear in enumerate(_EARS):
            # Noises add by their power, and the loudest sets the pitch.
            roars = [
                ((min(abs(source.velocity) / 20, 1.2) * gain * ears[side]) ** 2, doppler)
                for source, gain, ears, doppler in heard.values()
            ]
            if power := sum(power for power, _ in roars):
                pitch = sum(power * doppler for power, doppler in roars) / power
                mix[f"roar {ear}"] = Level(_ROAR_VOLUME * math.sqrt(power), _playable(pitch))
        return mix

    def _give_voices(self, loudest_first: list[tuple[Source, float, tuple[float, float], float]]) -> None:
        before, self._voices = self._voices, {}
        for name, timbre in _TIMBRES.items():
            keys = [source.key for source, *_ in loudest_first if source.timbre == name][: timbre.voices]
            kept = {key: before[key] for key in keys if key in before}
            free = ((name, voice) for voice in range(timbre.voices) if (name, voice) not in kept.values())
            self._voices |= {key: kept.get(key) or next(free) for key in keys}


def nearby_sounds() -> Mapping[str, Callable[[], Array]]:
    """For `Sounds.rare`: what makes each loop that a mix may name."""
    sounds = {}
    for side, ear in enumerate(_EARS):
        sounds[f"roar {ear}"] = partial(_in_one_ear, "roar", side, side)
        for name, timbre in _TIMBRES.items():
            for voice in range(timbre.voices):
                sounds[f"{name} {voice} {ear}"] = partial(_in_one_ear, name, voice, side)
    return sounds


def head_turn(eye: Camera) -> float:
    """To the left, of an eye in the seat's frame."""
    right, _, back = eye.forward.tolist()
    return math.atan2(-right, -back)


def together(own: Mix, nearby: Mix) -> Mix:
    """Both, turned down as far as keeps either ear from clipping."""
    loudest = max(sum(level.volume for name, level in nearby.items() if name.endswith(ear)) for ear in _EARS)
    scale = _MOST_VOLUME / max(loudest + sum(level.volume for level in own.values()), _MOST_VOLUME)
    return {name: Level(volume * scale, pitch) for name, (volume, pitch) in {**own, **nearby}.items()}


@cache
def _wave(name: str) -> Array:
    timbre = _TIMBRES.get(name)
    return timbre.make(timbre.rpm, timbre.cylinders) if timbre else passing.tyre_roar()


def _in_one_ear(name: str, voice: int, side: int) -> Array:
    """Each voice starts elsewhere in the loop, or two vehicles at one speed would sound as one."""
    return np.outer(np.roll(_wave(name), voice * LOOP_SAMPLES // 5), (1 - side, side))


def _carried(source: Source, listener: Source, yaw: float) -> tuple[float, tuple[float, float], float]:
    """What the way to the listener does to a sound: its gain, each ear's share, and the Doppler shift."""
    offset = source.position - listener.position
    metres = math.hypot(abs(offset), source.z - listener.z, 1.0)
    gain = _CLOSE_M / math.hypot(metres, _CLOSE_M) * max(1 - (metres / _HEARD_M) ** 2, 0.0)
    toward = (offset / metres).conjugate()
    left = _FAR_EAR * -(toward * complex(math.cos(yaw), math.sin(yaw))).imag
    closing_mps, leaving_mps = (listener.velocity * toward).real, (source.velocity * toward).real
    doppler = (_SOUND_MPS + closing_mps) / max(_SOUND_MPS + leaving_mps, 1.0)
    return gain, (math.sqrt((1 + left) / 2), math.sqrt((1 - left) / 2)), doppler


def _playable(pitch: float) -> float:
    """In steps too small to hear, since some drivers make each change a message."""
    return round(min(max(pitch, LOWEST_PITCH), HIGHEST_PITCH), 3)


def _of_kind(kind: str, speed_mps: float, pulling: float) -> tuple[str, float, float]:
    """The traffic has no gearbox, so its note climbs and drops with its speed as if it had."""
    timbre, idle, top, loudness = _KINDS[kind]
    gear_top_mps = next((it for it in _GEAR_TOPS_MPS if speed_mps < it), speed_mps)
    revs = speed_mps / gear_top_mps
    return timbre, idle + (top - idle) * revs**2, loudness * (0.4 + 0.3 * revs + 0.3 * pulling)


def _of_actor(actor: ActorState) -> Source:
    motion, profile = actor.motion, actor.profile
    load = min(max(motion.engine_load, 0.0), 1.0)
    if profile.kind in _KINDS:
        sound = _of_kind(profile.kind, abs(motion.speed_mps), load)
    else:
        engine, racer = profile.car.engine, _TIMBRES["racer"]
        pitch = motion.rpm * engine.cylinders / (racer.rpm * racer.cylinders)
        sound = "racer", pitch, 0.25 + 0.35 * motion.rpm / engine.redline_rpm + 0.3 * load
    (x, y, z), (east, north, _) = motion.position, motion.velocity
    return Source(("actor", profile.id), complex(x, y), z, complex(east, north), *sound)


def _of_figure(figure: Figure) -> Source:
    (x, y, z), yaw, speed_mps = figure.position, figure.angles[0], figure.speed_mps
    velocity = speed_mps * complex(math.cos(yaw), math.sin(yaw))
    sound = _of_kind(figure.kind, abs(speed_mps), 0.0)
    return Source(("scenario", figure.number), complex(x, y), z, velocity, *sound)


def _of_traffic(traffic: TrafficState, time_s: float, listener: ActorState) -> list[Source]:
    moving, (x, y, _) = traffic.vehicles, listener.motion.position
    metres = np.hypot(moving.start["x"] - x, moving.start["y"] - y)
    nearest = metres.argsort()[:_MOST_SOURCES]
    nearest = nearest[metres[nearest] < _HEARD_M + _STEP_M]
    starts, ends_mps = (
        moving.start.take(nearest)[_COLUMNS].tolist(),
        moving.end["speed_mps"][nearest].tolist(),
    )
    sources = []
    for (number, kind, east, north, z, yaw, speed_mps), end_mps in zip(starts, ends_mps, strict=True):
        speed_mps = abs(speed_mps)
        pulling = min(max((end_mps - speed_mps) / moving.span_s, 0.0), 1.0)
        velocity = speed_mps * complex(math.cos(yaw), math.sin(yaw))
        position = complex(east, north) + velocity * (time_s - moving.start_s)
        sound = _of_kind(KINDS[kind].name, speed_mps, pulling)
        sources.append(Source(("traffic", number), position, z, velocity, *sound))
    return sources
