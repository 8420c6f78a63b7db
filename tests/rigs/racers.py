"""Scripted players, who drive a seat of a race or an open day without a hub."""

import math
import random
from collections import deque
from dataclasses import replace

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.racing.following import aiming_s, pedals_for, planned_mps, steer_to
from tests.rigs.osm import OsmMap

FRAME_HZ = 30


def seat_state(seat, name, kind="phone", **controls):
    return SeatState(seat, "live", kind, f"{kind}:{name}", name, **controls)


def marshal_of(drive):
    return drive.mode.race.marshal if hasattr(drive.mode, "race") else drive.mode.marshal


def charge_of(drive, seat=0):
    return marshal_of(drive).charges[drive.seated[seat]]


def play(drive, seconds, *players, until=lambda: False):
    """Each player takes the drive and a seat, and gives that seat's controls. Returns the time taken."""
    began_s = drive.time_s
    while drive.time_s < began_s + seconds - 1e-6 and not until():
        seats = [seat_state(seat, f"P{seat}", **it(drive, seat)) for seat, it in enumerate(players) if it]
        drive.receive(Reading(True, seats=seats), {})
        for _ in range(360 // FRAME_HZ):
            drive.tick()
    return drive.time_s - began_s


def started(world, **options):
    """A race of one lap at the moment when the lights go out, with a player in each seat."""
    drive = Drive(world, race=1, **options)
    race, ready = drive.mode.race, [holding(throttle=1.0)] * len(drive.seated)
    race.rules = replace(race.rules, lights_s=0.1)
    play(drive, 0.01, *ready)
    race.start()
    play(drive, 1, *ready, until=lambda: race.phase == "racing")
    return drive


def holding(**controls):
    return lambda drive, seat: controls


def good_driver(drive, seat):
    """Follows the racing line near the limit."""
    progress = charge_of(drive, seat).tracker
    wanted_mps = planned_mps(progress, progress.line.speeds(progress.actor.profile.car, 0.8))
    throttle, brake = pedals_for(progress.actor.speed_mps, wanted_mps)
    steer = steer_to(progress, progress.line.offset(aiming_s(progress)))
    return {"steer": steer, "throttle": throttle, "brake": brake}


def heading_for(x, y, speed_mps):
    """Drives straight at a spot, over whatever lies between."""

    def decide(drive, seat):
        car = drive.seated[seat]
        bearing = math.remainder(math.atan2(y - car.pose.y, x - car.pose.x) - car.pose.yaw, math.tau)
        throttle, brake = pedals_for(car.speed_mps, speed_mps)
        return {"steer": min(max(-2.0 * bearing, -1.0), 1.0), "throttle": throttle, "brake": brake}

    return decide


class MicrobitDriver:
    """Steers for the middle of the road, late and with a shaking hand, and holds the throttle's button.

    It is no model of a person. The delay is a reaction time and the radio's together.
    """

    def __init__(self, seed, delay_s=0.4, wander=0.25, jitter=0.08):
        self._random, self._wander, self._jitter, self._error = random.Random(seed), wander, jitter, 0.0
        self._decided = deque([0.0] * round(delay_s * FRAME_HZ))

    def __call__(self, drive, seat):
        self._decided.append(steer_to(charge_of(drive, seat).tracker, 0.0))
        kept = math.exp(-2.0 / FRAME_HZ)  # the hand wanders for about half a second at a time
        self._error = kept * self._error + self._random.gauss(0.0, self._wander * math.sqrt(1 - kept**2))
        steer = self._decided.popleft() + self._error + self._random.gauss(0.0, self._jitter)
        return {"steer": min(max(steer, -1.0), 1.0), "throttle": 1.0}


def write_town(folder, blocks=4, block_m=110):
    """A square of streets that cross at right angles."""
    town, spots = OsmMap(), [block_m * (i - blocks / 2) for i in range(blocks + 1)]
    for i, across in enumerate(spots):
        town.road(*((across, along) for along in spots), highway="tertiary", name=f"Avenue {i}")
        town.road(*((along, across) for along in spots), highway="tertiary", name=f"Street {i}")
    town.write(path := folder / "town.osm")
    return path
