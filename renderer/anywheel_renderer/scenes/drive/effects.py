"""When and where the cars throw sparks, dust, smoke and spray, and the winner gets confetti."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.physics.wheel import LOOSE
from anywheel_renderer.scenes.drive.particles import FLAKE, PUFF, SPARK, Kind, Particles
from anywheel_renderer.scenes.drive.shake import Blows
from anywheel_renderer.scenes.drive.victory import cheered_actor

SPARKS = Kind(SPARK, 0.5, 0.03, growth_mps=0.0, fall_mps2=9.8, drag=1.2, opacity=1.0, scatter_mps=2.8)
DUST = Kind(PUFF, 1.0, 0.3, growth_mps=1.1, fall_mps2=-0.6, drag=2.6, opacity=0.55, scatter_mps=0.7)
SMOKE = DUST._replace(life_s=0.8, opacity=0.36)
SPRAY = DUST._replace(life_s=0.55, radius_m=0.22, growth_mps=0.9, fall_mps2=-1.0, opacity=0.2)
CONFETTI = Kind(FLAKE, 2.6, 0.085, growth_mps=0.0, fall_mps2=2.4, drag=0.5, opacity=1.0, scatter_mps=1.3)
_HOT = ((255, 244, 190), (255, 205, 80), (255, 150, 40))
_FESTIVE = ((255, 201, 60), (255, 93, 143), (19, 200, 190), (255, 255, 255), (140, 100, 255), (255, 122, 38))
_EARTH, _RUBBER = np.array([206, 184, 140]), (226, 226, 230)
_WATER = (215, 222, 232)
_PUFFS_HZ, _CONFETTI_HZ = 16.0, 220.0
_SPARKING_MPS, _SMOKING_SKID, _FLIGHT_S = 3.0, 0.55, 0.25
_LONGEST_FRAME_S = 0.25


@dataclass
class _Past:
    velocity: Vec3
    blows: Blows = field(default_factory=Blows)
    flown_s: float = 0.0


class Effects:
    def __init__(self, particles: Particles) -> None:
        self._particles = particles
        self._pasts: dict[int, _Past] = {}

    def follow(self, state: DriveState, jumped: Mapping[int, bool], elapsed_s: float) -> None:
        """Call it on every frame. `jumped` tells of each actor whether it has been put down elsewhere."""
        pasts, self._pasts = self._pasts, {}
        frame_s = min(elapsed_s, _LONGEST_FRAME_S)
        cheered = cheered_actor(state.display.race)
        for car in state.cars:
            number = car.profile.id
            past = (None if jumped[number] else pasts.get(number)) or _Past(car.motion.velocity)
            self._sparks(car, past)
            self._dust(state, car, past, frame_s)
            if state.weather.rain:
                self._spray(state, car, frame_s)
            if number == cheered:
                above = np.add(car.motion.position, (0, 0, 4.2))
                velocity = np.multiply(car.motion.velocity, 1.35)  # the air soon takes the excess
                self._particles.emit(CONFETTI, _CONFETTI_HZ * frame_s, above, velocity, _FESTIVE, 2.8)
            past.velocity, self._pasts[number] = car.motion.velocity, past
        self._particles.step(elapsed_s)

    def _sparks(self, car: ActorState, past: _Past) -> None:
        """From the side of the body that was pushed."""
        motion, body = car.motion, car.profile.car.body
        blow_mps = past.blows.since(motion, cut=False)
        if blow_mps and math.hypot(*past.velocity) > _SPARKING_MPS:
            push = unit(np.subtract(motion.velocity, past.velocity))
            ahead = np.array([math.cos(motion.yaw), math.sin(motion.yaw), 0.0])
            left = np.array([-ahead[1], ahead[0], 0.0])
            side = ahead * (ahead @ push) * body.length_m + left * (left @ push) * body.width_m
            spot = np.add(motion.position, (0, 0, 0.45 - 0.35 * push[2])) - side / 2
            velocity = 0.7 * np.array(motion.velocity) + push + (0, 0, 2.0)
            self._particles.emit(SPARKS, min(6 + 12 * blow_mps, 70), spot, velocity, _HOT, 0.2)

    def _dust(self, state: DriveState, car: ActorState, past: _Past, frame_s: float) -> None:
        """From wheels that roll on loose ground, slide, or land. Rain lays it."""
        motion = car.motion
        a, b, c, d = motion.wheels
        flying = not (a.load_n or b.load_n or c.load_n or d.load_n)
        landed, past.flown_s = not flying and past.flown_s > _FLIGHT_S, (past.flown_s + frame_s) * flying
        if flying or state.weather.rain:
            return
        for wheel in motion.wheels:
            loose = wheel.surface in LOOSE
            if not (loose or landed or wheel.skid > _SMOKING_SKID):
                continue
            pace = min(abs(motion.speed_mps) / 18, 1.0)
            amount = (
                min(pace + wheel.skid, 1.0) * (pace > 0.1)
                if loose
                else max(wheel.skid - _SMOKING_SKID, 0) * 2
            )
            if count := amount * _PUFFS_HZ * frame_s * (wheel.load_n > 0) + 3 * landed:
                spot, velocity = (
                    np.add(wheel.contact, (0, 0, 0.25)),
                    np.multiply(motion.velocity, (0.55, 0.55, 0)),
                )
                kind, colour = (DUST, _dust_colour(state, wheel.contact)) if loose else (SMOKE, _RUBBER)
                self._particles.emit(kind, count, spot, velocity, colour)

    def _spray(self, state: DriveState, car: ActorState, frame_s: float) -> None:
        """From the rear wheels, on a wet road."""
        if amount := state.weather.rain * min(max(abs(car.speed_mps) - 8, 0) / 12, 1.0):
            velocity = np.multiply(car.motion.velocity, (0.9, 0.9, 0))
            for wheel in car.motion.wheels[2:]:
                if wheel.load_n and wheel.surface not in LOOSE:
                    spot = np.add(wheel.contact, (0, 0, 0.2))
                    self._particles.emit(SPRAY, amount * _PUFFS_HZ * frame_s, spot, velocity, _WATER)


def _dust_colour(state: DriveState, spot: Vec3) -> Array:
    rows, columns, _ = state.world.ground.terrain.corners(np.array(spot[0]), np.array(spot[1]))
    colour: Array = 0.7 * _EARTH + 0.3 * state.world.land_colours[rows[0], columns[0]]
    return colour
