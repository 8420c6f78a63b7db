"""A scenario as a task's course, and what the screen shows of it."""

import math

from msgspec.structs import replace

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.display import Card, Display, Panel, Prop
from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.state import Figure, ScenarioState
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.course import Course, Moment
from anywheel_renderer.drive.tasks.presentation import Presentation
from anywheel_renderer.drive.tasks.settings import TaskSettings
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.physics.pedals import PRESSED
from anywheel_renderer.physics.speed_plan import Pace, SpeedPlan
from anywheel_renderer.physics.vehicle import HEADROOM_M
from anywheel_renderer.world.road import Road

_END_GAP_M = 5.0
_CORNERING_MPS2, _BRAKING_MPS2, _FORESIGHT_M = 3.5, 2.0, 10.0
_BRAKE_LAMPS_MPS2 = 0.8  # a car slows by less than this with its foot off the pedals


class ScenarioCourse(Course):
    """It runs along the way on which the participant starts, and its lane is the one that they start in."""

    def __init__(self, run: Run) -> None:
        self.run, own = run, run.participant
        road, start_m = own.way, own.s_m + own.entity.centre_m
        settings = TaskSettings(hold_speed=run.scenario.driving.hold_speed, speed_kmh=run.wanted_mps * 3.6)
        super().__init__(settings, road, start_m)
        self.length_m = math.inf if road.closed else max(road.length - start_m - _END_GAP_M, 1.0)
        self.signposted = road is run.world.route and len(run.world.route.path) > 2 and not run.world.timed
        self._lane = min(range(road.lanes), key=lambda it: abs(road.lane_offset(start_m, it) - own.offset_m))
        unsigned = Road(*road.outline, closed=road.closed, lanes=road.lanes, left_hand=road.left_hand)
        self._bends = SpeedPlan(unsigned, Pace(math.inf, _CORNERING_MPS2, _BRAKING_MPS2))
        self._answered: object = None
        self._seen: object = None

    @property
    def time_limit_s(self) -> float:
        return self.run.scenario.time_limit_s

    def lane(self, s_m: float) -> tuple[float, float]:
        road, station = self.road, self.start_m + s_m
        return road.lane_offset(station, self._lane), road.width(station) / road.lanes

    def wanted_mps(self, s_m: float) -> float:
        """Less than the scenario asks for where a bend is too tight for that."""
        station = self.start_m + s_m
        return min(self.run.wanted_mps, self._bends.at(station), self._bends.at(station + _FORESIGHT_M))

    def advance(self, now: Moment) -> list[str]:
        """Once the participant brakes for a hazard, the speed is not held until it is over."""
        run = self.run
        events, run.events = run.events, []
        if run.hazard and run.hazard is not self._answered and now.braking:
            events.append("brake" if run.hazard is self._seen else "anticipation")
            self._answered, self.coasting = run.hazard, True
        self._seen = run.hazard
        self.coasting &= bool(run.hazard) and (now.braking or run.throttle <= PRESSED)
        return events

    def progress(self, now: TaskState) -> float:
        """A scenario does not know how long it will last."""
        at_end = now.s_m >= self.length_m and not self.run.participant.scripted
        return float(self.run.over or at_end)

    def tally(self, now: TaskState) -> str:
        return clock_text(int(now.time_s))


class ScenarioPresentation(Presentation):
    """Unlike another task's, it shows only the present, so a recording keeps all that it shows."""

    def __init__(self, course: ScenarioCourse, spec: DriveSpec) -> None:
        super().__init__("", course, spec)
        self._run = course.run
        self._standing: dict[int, tuple[object, Figure]] = {}
        self.moved_s = 0.0
        """The drive's time at the scenario's last step."""

    def display(self, task: TaskState, step: int, device: str | None, notice: str = "") -> Display:
        run, shown = self._run, super().display(task, step, device, notice)
        card, actors = shown.card, [*enumerate(run.actors.values())]
        if task.phase == "running" and (message := run.message) and run.time_s < message.until_s:
            card, notice = (Card(message.text, alarm=True), notice) if message.alarm else (card, message.text)
        lights = [_lights(it) for _, it in actors if it.visible and it.entity.kind == "lights"]
        others, running = run.others(), task.phase in ("running", "ended")
        figures = [self._figure(number, it, running) for number, it in actors if it in others]
        state = ScenarioState(self.moved_s, (*figures,), len(run.sounds), *run.sounds[-1:])
        return replace(shown, card=card, notice=notice, props=(*shown.props, *lights), scenario=state)

    def _title(self) -> str:
        """A file's name could give its hazard away, so it never stands in."""
        return self._run.scenario.title or say("scenario.title")

    def _instructions(self, speed: str) -> str:
        """A scenario's own words stand alone, unless a held speed must be explained."""
        own = self._run.scenario.instructions
        if own and not self._course.settings.hold_speed:
            return own
        own = own or say("scenario.instructions")
        return f"{own} {speed}" if self._course.settings.speed_kmh else own

    def _panel(self, task: TaskState) -> Panel:
        """With no bar, which would tell when the next hazard is due."""
        panel = replace(super()._panel(task), done=None)
        return replace(panel, footnote=say("scenario.automated")) if self._run.automated else panel

    def _figure(self, number: int, actor: ScenarioActor, running: bool) -> Figure:
        entity, speed_mps = actor.entity, actor.speed_mps * running
        braking = actor.acceleration_mps2 < -_BRAKE_LAMPS_MPS2 or (not speed_mps and actor.travelled_m > 0)
        looks = actor.at, actor.yaw, speed_mps, braking, actor.signal
        if number not in self._standing or self._standing[number][0] != looks:
            assert entity.kind != "lights"
            x, y = actor.centre.real, actor.centre.imag
            z, east, north, up, _ = self._run.world.ground.under(x, y, actor.z + HEADROOM_M)
            cos, sin = math.cos(actor.yaw), math.sin(actor.yaw)
            tilt = math.atan2(east * cos + north * sin, up), math.atan2(east * sin - north * cos, up)
            pose = (x, y, float(z)), (actor.yaw, *tilt)
            motion = float(speed_mps), actor.travelled_m, braking, actor.signal
            what = number, entity.name, entity.kind, entity.size_m, entity.colour
            figure = Figure(*(*what, *pose, *motion))
            self._standing[number] = looks, figure
        return self._standing[number][1]


def _lights(actor: ScenarioActor) -> Prop:
    """On a gantry over the whole road."""
    way, s_m = actor.way, actor.s_m
    return Prop("signals", way.to_world(s_m), actor.yaw, way.width(s_m), int(actor.signal == "red"))
