"""The participant's car while it drives itself, and the moment at which they take it over."""

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.scenarios.course import ScenarioCourse
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.tasks.cruise import Cruise
from anywheel_renderer.drive.tasks.steering import wheel_angle
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls

_DECIDING_STEPS = STEP_HZ // 60
_MOST_ASIDE_M = 1.0  # it steers as if it were no further from its lane, and so goes back to it gently


class Automation:
    """It keeps the lane and the speed, and sees nothing. Until a request, it ignores the participant."""

    def __init__(self, run: Run, course: ScenarioCourse, driver: Actor) -> None:
        self._run, self._course, self._driver = run, course, driver
        self._cruise, self._controls = Cruise(), Controls()
        self._resting_steer = 0.0
        """Where the participant's wheel was at the request."""

    def controls(self, asked: Controls, s_m: float, offset_m: float) -> Controls | None:
        """Called for each step of the physics. None once the participant has taken over."""
        run, course, car = self._run, self._course, self._driver.body
        if not run.requested:
            self._resting_steer = asked.steer
        elif self._is_deliberate(asked):
            run.automated, run.requested, run.message = False, False, None
            run.log("take_over")
            return None
        if self._driver.drive.steps % _DECIDING_STEPS == 0:
            line_m = course.good_line(s_m)
            seeming_m = line_m + min(max(offset_m - line_m, -_MOST_ASIDE_M), _MOST_ASIDE_M)
            steer = car.steer_for(wheel_angle(course, course.good_line, car, s_m, seeming_m))
            wanted_mps = course.wanted_mps(s_m)
            pedals = self._cruise.pedals(self._driver.speed_mps, wanted_mps, _DECIDING_STEPS / STEP_HZ)
            self._controls = Controls(steer, *pedals) if wanted_mps else Controls(steer, handbrake=True)
        return self._controls

    def _is_deliberate(self, asked: Controls) -> bool:
        driving, steering = self._run.scenario.driving, self._driver.body.spec.steering
        turned_deg = abs(asked.steer - self._resting_steer) * steering.lock_deg * steering.ratio
        return turned_deg > driving.take_over_deg or asked.brake > driving.take_over_brake
