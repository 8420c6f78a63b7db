"""Runs the physics again from the recorded controls, only ever forward, and checks it at each checkpoint."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.scenes.drive.driver import telemetry_row
from anywheel_renderer.scenes.drive.recording.records import Checkpoint, Move
from anywheel_renderer.scenes.replay.tape import Moment, Tape
from anywheel_renderer.shell.outputs import TELEMETRY_HZ, Telemetry
from anywheel_renderer.world.road import Pose


@dataclass(frozen=True)
class Disagreement:
    step: int
    gap_m: float
    """The furthest that a car was from its checkpoint."""


class Rerun:
    """After a disagreement the physics rests, and the telemetry comes from the checkpoints."""

    def __init__(self, tape: Tape, simulation: Simulation) -> None:
        self._tape, self._simulation = tape, simulation
        self.telemetry: Telemetry | None = None
        self.steps = 0
        self.disagreement = None if tape.step_hz == STEP_HZ else Disagreement(0, 0.0)
        self._check(tape.checkpoint(0))

    def moment(self, step: int) -> Moment:
        """From the physics if that is where it stands, and else from the checkpoints."""
        if step != self.steps or self.disagreement:
            return self._tape.moment(step)
        simulation = self._simulation
        return Moment([car.state() for car in simulation.cars], simulation.cone_poses(), simulation.cones_hit)

    def step(self) -> None:
        tape = self._tape
        step = self.steps = self.steps + 1
        if not self.disagreement:
            moves = tape.moves(step)
            for move in moves:
                if not move.after:
                    self._make(move)
            self._simulation.step(tape.controls(step))
            for move in moves:
                if move.after:
                    self._make(move)
            if (checkpoint := tape.checkpoint(step)).step == step:
                self._check(checkpoint)
        if self.telemetry and step % (tape.step_hz // TELEMETRY_HZ) == 0:
            rows = map(telemetry_row, self.moment(step).cars, tape.asked(step))
            self.telemetry.write(step / tape.step_hz, [value for row in rows for value in row])

    def _make(self, move: Move) -> None:
        if move.pose:
            self._simulation.place(move.seat, Pose(*move.pose), move.speed_mps)
        else:
            self._simulation.reset_cones()

    def _check(self, checkpoint: Checkpoint) -> None:
        """To the last digit: a smaller difference than any tolerance grows into another drive."""
        now = self.moment(self.steps)
        pairs = list(zip(now.cars, checkpoint.cars, strict=True))
        if not np.array_equal(now.cones, self._tape.moment(self.steps).cones) or any(
            (a.position, a.orientation, a.velocity, a.rpm) != (b.position, b.orientation, b.velocity, b.rpm)
            for a, b in pairs
        ):
            gap_m = max(math.dist(a.position, b.position) for a, b in pairs)
            self.disagreement = Disagreement(self.steps, gap_m)
