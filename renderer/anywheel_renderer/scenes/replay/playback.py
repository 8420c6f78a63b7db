"""Turns any step of a recording into the `DriveState` that the live drive had."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.scenes.drive.recording.records import Seats, Shown, TaskChange
from anywheel_renderer.scenes.drive.recording.states import laps_of, task_of
from anywheel_renderer.scenes.replay.rerun import Rerun
from anywheel_renderer.scenes.replay.tape import Tape


class Playback:
    """It is the view's `StateFeed`, and the screen's `SeatFeed`, whose seats are the recorded ones."""

    hub_info: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, tape: Tape, drive: Drive) -> None:
        """It takes over a drive that has just been set up as the recorded one was."""
        self._tape, self._world, self._seats = tape, drive.world, len(drive.seated)
        self._profiles = {actor.id: actor.profile for actor in drive.actors}
        self._presentation = drive.mode.presentation if isinstance(drive.mode, Task) else None
        self._course = drive.mode.display().course
        if list(self._profiles) != tape.checkpoint(0).actors:
            raise UserError(say("replay.other_cars", path=tape.path))
        self.rerun = Rerun(tape, drive)
        self.before = self.state = self.state_at(0)
        self.seeks = 0
        self.reading = Reading()

    def state_at(self, step: int) -> DriveState:
        """Laps, a task's progress and the mode's words are those of the last checkpoint."""
        tape, motion = self._tape, self.rerun.motion(step)
        checkpoint, own_step = tape.checkpoint(step), step * STEP_HZ // tape.step_hz
        progress, arrivals = (
            dict(zip(checkpoint.actors, checkpoint.progress, strict=True)),
            tape.arrivals(step),
        )
        moves = [move for at in range(checkpoint.step + 1, step + 1) for move in tape.moves(at)]
        cars = []
        for actor, car in motion.cars.items():
            if profile := self._profiles.get(actor) or arrivals.get(actor):
                known = progress.get(actor)
                placed = sum(move.actor == actor and move.places and not move.arrival for move in moves)
                placed += known.placements if known else 0
                autopilot = bool(known and known.autopilot)
                asked = tape.asked(step, actor)
                cars.append(ActorState(profile, car, asked, autopilot, placed, laps_of(known), self._world))
        if sorted(seat for car in cars if (seat := car.profile.seat) is not None) != [*range(self._seats)]:
            raise UserError(say("replay.other_cars", path=tape.path))
        task = task_of(tape.note(TaskChange, step).scenery, checkpoint.task) if checkpoint.task else None
        if task and self._presentation:
            device = next((label.kind for label in tape.note(Seats, step).labels), None)
            display = self._presentation.display(task, own_step, device)
        else:
            shown = tape.note(Shown, step)
            display = Display(
                *(shown.panel, shown.card, shown.notice, shown.props),
                undisturbed=shown.undisturbed,
                race=shown.race,
                course=self._course,
                guides=shown.guides,
                time_trial=shown.time_trial,
                scenario=shown.scenario,
            )
        time_s = step / tape.step_hz
        return DriveState(
            own_step,
            time_s,
            (*cars,),
            motion.cones_hit,
            display,
            task,
            motion.cones,
            self._world,
            weather=self.rerun.weather(step),
            traffic=self.rerun.traffic(step),
        )

    def show(self, step: int, seeks: int) -> None:
        """Make this step the `state`. If the physics stands just before it, it takes that step."""
        self.before, self.seeks = self.state_at(max(step - 1, 0)), seeks
        if self.rerun.steps == step - 1:
            self.rerun.step()
        self.state, seats = self.state_at(step), self._tape.note(Seats, step)
        states = [
            SeatState(
                *(seat, label.status, label.kind, None, label.name),
                *(car.controls.steer, car.controls.throttle, car.controls.brake),
                pinned=label.pinned,
                locked=label.locked,
            )
            for seat, (label, car) in enumerate(zip(seats.labels, self.state.seated, strict=False))
        ]
        self.reading = Reading(seats.connected, seats=states)

    def source(self, kind: str) -> str:
        return f"{kind}:replay"

    def is_newest(self, seat: SeatState) -> bool:
        return False

    def forward(self, kind: str, **fields: Any) -> None:
        """A viewer's hands steer nothing."""
