"""Scenario: a task among actors and events that a file describes."""

from collections.abc import Mapping

import msgspec

from anywheel_plumbing.python_files import blaming
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.trial import OWN_SCENARIO
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ
from anywheel_renderer.drive.scenarios.automation import Automation
from anywheel_renderer.drive.scenarios.collisions import Collisions
from anywheel_renderer.drive.scenarios.columns import columns_of
from anywheel_renderer.drive.scenarios.course import ScenarioCourse, ScenarioPresentation
from anywheel_renderer.drive.scenarios.loading import road_of, set_up_run
from anywheel_renderer.drive.scenarios.staged import Start
from anywheel_renderer.drive.state import Phase
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.world import World

_SCENARIO_STEPS = STEP_HZ // SCENARIO_HZ
_COASTING, _LAMPS_ON = Controls(), Controls(brake=1e-6)


class ScenarioMode(Task):
    """With `scripted_ego` it begins at once, and the participant's car is carried along as an actor is."""

    course: ScenarioCourse
    presentation: ScenarioPresentation

    def load_world(self, *, quiet: bool) -> World:
        spec = self.drive.spec
        self._scripted = spec.scripted_ego
        self.run = set_up_run(spec, None if self._scripted else self.drive.car, quiet=quiet)
        self.course = ScenarioCourse(self.run)
        return self.run.world

    def set_up(self) -> None:
        super().set_up()
        self._automation = Automation(self.run, self.course, self.driver)
        self._collisions = Collisions(self.run, self.driver)
        self._placements = self.run.participant.placements
        self._began_step = 0
        if self._scripted:
            super()._enter("running")

    @property
    def name(self) -> str:
        spec = self.drive.spec
        return spec.task if spec.task and not spec.scenario else OWN_SCENARIO

    @property
    def options(self) -> Mapping[str, object]:
        return self.run.scenario.options

    @property
    def over(self) -> bool:
        return self.phase == "ended" if self._scripted else super().over

    def more_columns(self) -> dict[str, object]:
        return columns_of(self.run)

    def recorded_spec(self) -> DriveSpec:
        spec = road_of(self.run.scenario, self.drive.spec)
        return msgspec.structs.replace(spec, staged=msgspec.to_builtins(self._start))

    def put_back(self, actor: Actor) -> None:
        if not self._scripted:
            super().put_back(actor)

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        if self._scripted:
            return _LAMPS_ON if self.run.participant.acceleration_mps2 < -1 else _COASTING
        automated = self.phase == "running" and self.run.automated and asked.live
        if automated and (controls := self._automation.controls(asked, self.now.s_m, self.offset_m)):
            return controls
        return super().govern(actor, asked)

    def steers(self, actor: Actor) -> bool:
        return self._scripted or self.run.automated

    def stepped(self) -> None:
        if (
            self.phase in ("running", "ended")
            and (self.drive.steps - self._began_step) % _SCENARIO_STEPS == 0
        ):
            with blaming(self.run.scenario.extensions):
                self._step_scenario()
        super().stepped()

    def _step_scenario(self) -> None:
        run, drive, driver, own = self.run, self.drive, self.driver, self.run.participant
        run.brake, run.throttle = driver.asked.brake, driver.asked.throttle
        run.collisions = driver.body.impacts.count
        run.step()
        drive.weather, self.presentation.moved_s = run.weather, drive.time_s
        if self._scripted:
            drive.carry(driver, self._wanted_pose(), own.speed_mps)
            return
        if own.placements != self._placements:
            self._placements = own.placements
            driver.put_down(self._wanted_pose(), driver.speed_mps)
        pose = driver.pose
        own.follow(complex(pose.x, pose.y), pose.z, pose.yaw, driver.speed_mps)
        self._collisions.step()

    def _present(self) -> ScenarioPresentation:
        return ScenarioPresentation(self.course, self.drive.spec)

    def _add_driver(self) -> Actor:
        pose, speed_mps = self._wanted_pose(), self.run.participant.speed_mps * self._scripted
        self._start = Start((pose.x, pose.y, pose.z, pose.yaw), speed_mps, self._scripted, self.run.weather)
        return self._start.set_up(self.drive)

    def _enter(self, phase: Phase) -> None:
        """The participant's car is under way from the first moment, as the others are."""
        super()._enter(phase)
        if phase == "running":
            self._began_step = self.drive.steps
            self.presentation.moved_s = self.drive.time_s
            if speed_mps := self.run.participant.speed_mps:
                self.driver.put_down(self._wanted_pose(), speed_mps)
        elif phase == "ended":
            self.run.storyboard.stop()

    def _wanted_pose(self) -> Pose:
        own = self.run.participant
        return Pose(own.centre.real, own.centre.imag, own.z, own.yaw)
