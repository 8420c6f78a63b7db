"""Runs the physics again from the recorded controls, only ever forward, and checks it at each checkpoint."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.drive.controllers import Recording
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.traffic.state import TRAFFIC_STEPS, TrafficState
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.scenes.drive.recording.records import Checkpoint, Move, TrafficNote, WeatherChange
from anywheel_renderer.scenes.drive.recording.traffic import note_of
from anywheel_renderer.scenes.replay.noted_traffic import NotedTraffic
from anywheel_renderer.scenes.replay.tape import Motion, Tape
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.weather import Weather


@dataclass(frozen=True)
class Disagreement:
    step: int
    gap_m: float
    """The furthest that a car was from its checkpoint."""


class _NoRules(Mode):
    """All that the drive's own mode did is in the recording."""

    def set_up(self) -> None:
        return


class Rerun:
    """After a disagreement the physics rests, and all comes from the checkpoints."""

    def __init__(self, tape: Tape, drive: Drive) -> None:
        """It takes over a drive that has just been set up."""
        self._tape, self._drive, self._recording = tape, drive, Recording(tape.controls)
        self._first_weather = drive.weather
        self._noted = drive.traffic and NotedTraffic(tape, drive.traffic.state().parked)
        drive.mode = _NoRules(drive)
        for actor in drive.actors:
            actor.hand_to(self._recording)
        self.logs: list[tuple[int, Callable[[int], None]]] = []
        """Each is called with the step's number, so many times a second."""
        self.steps = 0
        self.disagreement = None if tape.step_hz == STEP_HZ else Disagreement(0, 0.0)
        self._check(tape.checkpoint(0))

    def motion(self, step: int) -> Motion:
        """From the physics if that is where it stands, and else from the checkpoints."""
        if step != self.steps or self.disagreement:
            return self._tape.motion(step)
        cars, simulation = (
            {actor.id: actor.body.state() for actor in self._drive.actors},
            self._drive.simulation,
        )
        return Motion(cars, simulation.cone_poses(), simulation.cones_hit)

    def traffic(self, step: int) -> TrafficState | None:
        """Like `motion`, from the run if that is where it stands, and else from the notes."""
        if not (self._drive.traffic and self._noted):
            return None
        return (
            self._noted.at(step) if step != self.steps or self.disagreement else self._drive.traffic.state()
        )

    def weather(self, step: int) -> Weather:
        """Once this many steps have been taken."""
        return self._tape.note(WeatherChange, step).weather or self._first_weather

    def step(self) -> None:
        tape = self._tape
        step = self.steps = self.steps + 1
        if not self.disagreement:
            moves = tape.moves(step)
            for move in moves:
                if not move.after:
                    self._make(move)
            self._drive.weather = self.weather(step - 1)
            if self._drive.traffic and (step - 1) % TRAFFIC_STEPS == 0:
                self._drive.traffic.guided = frozenset(tape.note(TrafficNote, step - 1).guided)
            self._drive.tick()
            for move in moves:
                if move.after:
                    self._make(move)
            if (checkpoint := tape.checkpoint(step)).step == step:
                self._check(checkpoint)
        for hz, write in self.logs:
            if step % (tape.step_hz // hz) == 0:
                write(step)

    def _make(self, move: Move) -> None:
        drive = self._drive
        actor = next((actor for actor in drive.actors if actor.id == move.actor), None)
        if move.resets_cones:
            drive.reset_cones()
        elif move.pose and move.arrival and not actor:
            drive.admit(move.arrival, self._recording, Pose(*move.pose), move.speed_mps)
        elif move.blow and actor:
            drive.strike(actor, move.blow)
        elif move.pose and actor and move.carried:
            drive.carry(actor, Pose(*move.pose), move.speed_mps)
        elif move.pose and actor:
            actor.place(Pose(*move.pose), move.speed_mps)
        elif actor and move.touchable is not None:
            drive.set_touchable(actor, move.touchable)
        elif actor and actor not in drive.seated:
            drive.remove(actor)
        else:
            self.disagreement = Disagreement(self.steps, 0.0)

    def _check(self, checkpoint: Checkpoint) -> None:
        """To the last digit: a smaller difference than any tolerance grows into another drive."""
        if self.disagreement:
            return
        now = self.motion(self.steps)
        pairs = list(zip(now.cars.values(), checkpoint.cars, strict=False))
        if (
            list(now.cars) != checkpoint.actors
            or not np.array_equal(now.cones, self._tape.cones(self.steps))
            or self._traffic_differs()
            or any(
                (a.position, a.orientation, a.velocity, a.rpm)
                != (b.position, b.orientation, b.velocity, b.rpm)
                for a, b in pairs
            )
        ):
            gap_m = max(math.dist(a.position, b.position) for a, b in pairs)
            self.disagreement = Disagreement(self.steps, gap_m)

    def _traffic_differs(self) -> bool:
        """Each note was taken at the checkpoint in the middle of a step of the traffic."""
        if not self._drive.traffic or self.steps % TRAFFIC_STEPS != TRAFFIC_STEPS // 2:
            return False
        noted = self._tape.note(TrafficNote, self.steps)
        return noted.step == self.steps - TRAFFIC_STEPS // 2 and noted != note_of(self._drive.traffic.state())
