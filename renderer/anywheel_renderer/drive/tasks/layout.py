"""Gives a task its world and its course."""

from dataclasses import replace

import numpy as np

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.tasks import braking, lane_change, obstacle
from anywheel_renderer.drive.tasks import settings as of
from anywheel_renderer.drive.tasks.course import Course
from anywheel_renderer.drive.tasks.lane_keeping import LaneKeeping
from anywheel_renderer.drive.worlds import build_notice, world_for
from anywheel_renderer.phrases import say
from anywheel_renderer.world.catalogue import load_course
from anywheel_renderer.world.world import World


def lay_out(spec: DriveSpec, car_width_m: float, *, quiet: bool) -> tuple[World, Course]:
    settings, on_build = of.settings_from(spec.task or "", spec.task_options), build_notice(quiet)
    if spec.world != OWN_COURSE and not isinstance(settings, of.LaneKeepingSettings):
        raise UserError(say("task.own_course", task=spec.task))

    def straight(lanes: int, lane_m: float) -> World:
        return load_course((lanes, lane_m), spec.seed, on_build)

    course: Course
    match settings:
        case of.LaneChangeSettings():
            world = straight(lane_change.LANES, settings.lane_width_m)
            course = lane_change.LaneChange(settings, world.route, world.station_of(spec.at))
        case of.ObstacleSettings():
            world = straight(1, obstacle.STRIP_M)
            course = obstacle.Obstacle(settings, world.route, world.station_of(spec.at), car_width_m)
            world = replace(world, obstacles=replace(world.obstacles, cones=np.array(course.cones())))
        case of.BrakingSettings():
            world = straight(2, braking.LANE_M)
            course = braking.Braking(settings, world.route, world.station_of(spec.at))
        case _:
            assert isinstance(settings, of.LaneKeepingSettings)
            if spec.world == OWN_COURSE:
                world = load_course(None, spec.seed, on_build)
            else:
                world = world_for(spec, quiet=quiet)
            course = LaneKeeping(settings, world.route, world.station_of(spec.at))
            course.signposted = not world.timed
    return world, course
