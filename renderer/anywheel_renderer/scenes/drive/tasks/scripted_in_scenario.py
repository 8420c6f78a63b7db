"""The simulated driver among other road users: it follows, brakes for hazards and takes over."""

import math
from dataclasses import replace

from anywheel_renderer.drive.modes.scenario import ScenarioMode
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.gaps import Gap
from anywheel_renderer.drive.tasks.course import eased
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.drive.tasks.steering import wheel_angle
from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedDriver

_NOTICING_S, _TAKING_OVER_S = 0.6, 1.4  # before its delay
_SPREAD_PER_NOISE, _MOST_SPREAD = 40.0, 0.5  # with noise, those two vary by this share of themselves
_HEADWAY_S, _ROOM_M = 1.8, 4.0
_GAP_GAIN = 0.25  # m/s for each metre that the gap is too long
_ENGINE_BRAKING_MPS2, _NEEDS_BRAKE_MPS2 = 0.6, 0.9
_PEDAL_PER_MPS2 = 0.085  # a little more than our cars need
_GENTLE = 0.12  # the most brake that it uses to keep its distance
_FIRM, _PRESS_S = 0.2, 1.0  # the least that it gives a hazard, and for how long
_USUAL_MPS = 60 / 3.6  # at more, its steering errs by less, so that the car wanders no further
_URGENT_S = 5.0
_LANE_CHANGE_S, _SHORTEST_CHANGE_M = 4.0, 14.0
_STANDING_MPS, _PATIENCE_S, _CREEP_MPS = 0.5, 4.0, 3.0
_IN_LANE = 0.0, 1.0, 0.0, 0.0


def scripted_driver(task: Task, flaws: Flaws) -> ScriptedDriver:
    return ScenarioDriver(task, flaws) if isinstance(task, ScenarioMode) else ScriptedDriver(task, flaws)


class ScenarioDriver(ScriptedDriver):
    def __init__(self, task: ScenarioMode, flaws: Flaws) -> None:
        super().__init__(task, flaws)
        self._run, self._course = task.run, task.course
        self._noise = flaws.noise
        self._hazard: object = None
        self._hazard_s = self._asked_s = self._blocked_s = 0.0
        self._took_over_s, self._slowness = -math.inf, 1.0
        self._passing: ScenarioActor | None = None
        self._change = _IN_LANE
        """Where a lane change begins, its length, and the offsets from the lane before and after it."""

    def stick(self) -> tuple[float, float]:
        """Its hands are off the wheel while the car drives itself."""
        calm = min(_USUAL_MPS / max(self._task.now.speed_mps, 1.0), 1.0) ** 2
        self._flaws = replace(self._flaws, noise=self._noise * calm)
        steer, pedal = super().stick()
        run = self._run
        if self._task.phase == "running" and run.automated:
            if not run.requested:
                self._asked_s = run.time_s
                self._change, self._passing = _IN_LANE, None
            if run.time_s - self._asked_s < _TAKING_OVER_S * self._slowness + self._flaws.delay_s:
                return 0.0, 0.0
            self._took_over_s = run.time_s
        if run.time_s - self._took_over_s < _PRESS_S:
            pedal = min(pedal, -max(_FIRM, min(1.5 * run.scenario.driving.take_over_brake, 1.0)))
        return steer, pedal

    def _pedal(self, elapsed_s: float) -> float:
        run, speed_mps = self._run, self._task.now.speed_mps
        if run.hazard is not self._hazard:
            self._hazard, self._hazard_s = run.hazard, run.time_s
            spread = min(_SPREAD_PER_NOISE * self._flaws.noise, _MOST_SPREAD)
            self._slowness = 1 + self._chance.uniform(-spread, spread)
        noticed_s = run.time_s - self._hazard_s - _NOTICING_S * self._slowness
        if run.hazard and noticed_s < 0:
            return max(self._decided[-1][2], 0.0)
        threats = self._threats(elapsed_s)
        needed_mps2 = max((self._braking_mps2(actor, gap) for actor, gap in threats), default=0.0)
        brake = _PEDAL_PER_MPS2 * needed_mps2 if needed_mps2 > _NEEDS_BRAKE_MPS2 else 0.0
        if run.hazard and noticed_s < _PRESS_S and self._alarming(run.hazard.actor):
            brake = max(brake, _FIRM)
        if brake:
            return -min(brake, 1.0)
        wanted_mps = min([run.wanted_mps, *(_following_mps(gap) for _, gap in threats)])
        if self._passing:
            wanted_mps = max(wanted_mps, _CREEP_MPS)
        if self._course.settings.hold_speed and wanted_mps >= min(speed_mps, run.wanted_mps) - 0.5:
            return 0.0
        throttle, brake = self._cruise.pedals(speed_mps, wanted_mps, elapsed_s)
        return throttle - min(brake, _GENTLE)

    def _alarming(self, actor: ScenarioActor) -> bool:
        gap = self._run.gap_to(actor)
        braking = actor.acceleration_mps2 < -_NEEDS_BRAKE_MPS2
        return gap.ahead and (braking or (gap.ttc_s or math.inf) < _URGENT_S)

    def _threats(self, elapsed_s: float) -> list[tuple[ScenarioActor, Gap]]:
        """What it must not run into. It goes round a vehicle that stands in its lane, if there is room."""
        run, threats = self._run, []
        if lead := run.lead():
            threats.append(lead)
            standing = abs(lead[1].other_mps) < _STANDING_MPS and lead[0].entity.kind != "person"
            self._blocked_s = self._blocked_s + elapsed_s if standing else 0.0
            if standing and (lead[0].signal == "hazard" or self._blocked_s > _PATIENCE_S):
                self._pass(*lead)
        if run.hazard and (actor := run.hazard.actor).visible:
            gap = run.gap_to(actor)
            coming = abs(actor.speed_mps) ** 2 - gap.other_mps**2 > 0.01 and _heads_for(
                run.participant, actor
            )
            threats += [(actor, gap)] if gap.ahead and coming else []
        threats += [(it, gap) for it, gap in run.red_lights() if gap.ahead]
        if self._passing and not (gap := run.gap_to(self._passing)).ahead and gap.metres > 2 * _ROOM_M:
            self._passing = None
            self._change_lane(0.0)
        return [it for it in threats if it[0] is not self._passing or (it[1].ttc_s or math.inf) < 1.2]

    def _pass(self, actor: ScenarioActor, gap: Gap) -> None:
        run, road = self._run, self._course.road
        if (
            self._passing
            or run.automated
            or road.lanes_forward < 2
            or gap.metres > max(8 * gap.speed_mps, 3 * _ROOM_M)
        ):
            return
        centre_m, width_m = self._course.lane(self._task.now.s_m)
        aside_m = -width_m if centre_m + width_m > road.width(run.participant.s_m) / 2 else width_m
        for other in run.others():
            in_lane = abs(other.on(road)[1] - centre_m - aside_m) < width_m / 2
            if in_lane and run.gap_to(other).metres < _HEADWAY_S * max(other.speed_mps, gap.speed_mps):
                return
        self._passing = actor
        self._change_lane(aside_m)

    def _change_lane(self, aside_m: float) -> None:
        now = self._task.now
        length_m = max(_LANE_CHANGE_S * now.speed_mps, _SHORTEST_CHANGE_M)
        self._change = now.s_m, length_m, self._line(now.s_m) - self._course.lane(now.s_m)[0], aside_m

    def _line(self, s_m: float) -> float:
        start_m, length_m, before_m, after_m = self._change
        return self._course.lane(s_m)[0] + before_m + (after_m - before_m) * eased((s_m - start_m) / length_m)

    def _wheel_angle(self) -> float:
        task = self._task
        return wheel_angle(self._course, self._line, task.driver.body, task.now.s_m, task.offset_m)

    def _braking_mps2(self, actor: ScenarioActor, gap: Gap) -> float:
        """What it takes to end up behind the actor, if that goes on as it does now."""
        room_m = max(gap.metres - _ROOM_M - gap.speed_mps * self._flaws.delay_s / 2, 0.3)
        closing_mps, slowing_mps2 = max(gap.speed_mps - gap.other_mps, 0.0), -actor.acceleration_mps2
        needed_mps2 = closing_mps**2 / (2 * room_m)
        if slowing_mps2 > _ENGINE_BRAKING_MPS2:
            stopping_m = gap.other_mps**2 / (2 * slowing_mps2)
            needed_mps2 = max(needed_mps2, gap.speed_mps**2 / (2 * (room_m + stopping_m)))
        return needed_mps2


def _following_mps(gap: Gap) -> float:
    """The speed that brings the gap to its usual headway."""
    spare_m = gap.metres - _ROOM_M - _HEADWAY_S * max(gap.other_mps, 0.0)
    return max(gap.other_mps + _GAP_GAIN * spare_m, 0.0)


def _heads_for(participant: ScenarioActor, actor: ScenarioActor) -> bool:
    """It moves across the road toward the participant's path."""
    s_m, offset_m = actor.on(participant.way)
    return math.sin(actor.yaw - participant.way.heading(s_m)) * (participant.offset_m - offset_m) > 0
