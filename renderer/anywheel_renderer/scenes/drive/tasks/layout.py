"""Gives a task its world and its course."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.scenes.drive.importing import announce_build, world_for
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.scenes.drive.tasks import braking, lane_change, obstacle
from anywheel_renderer.scenes.drive.tasks import settings as of
from anywheel_renderer.scenes.drive.tasks.course import Course
from anywheel_renderer.scenes.drive.tasks.lane_keeping import LaneKeeping
from anywheel_renderer.world.catalogue import load_course
from anywheel_renderer.world.world import World


def lay_out(
    task: str, options: DriveOptions, car_width_m: float, on_build: Callable[[], None] = announce_build
) -> tuple[World, Course]:
    settings = of.settings_from(task, options.task_options)
    if options.world != of.OWN_COURSE and not isinstance(settings, of.LaneKeepingSettings):
        raise UserError(f"{task} needs its own course, so leave out --world. Only lane-keeping takes it.")

    def straight(lanes: int, lane_m: float) -> World:
        return load_course((lanes, lane_m), options.seed, on_build)

    course: Course
    match settings:
        case of.LaneChangeSettings():
            world = straight(lane_change.LANES, settings.lane_width_m)
            course = lane_change.LaneChange(settings, world.loop, world.station_of(options.at))
        case of.ObstacleSettings():
            world = straight(1, obstacle.STRIP_M)
            course = obstacle.Obstacle(settings, world.loop, world.station_of(options.at), car_width_m)
            world = replace(world, obstacles=replace(world.obstacles, cones=np.array(course.cones())))
        case of.BrakingSettings():
            world = straight(2, braking.LANE_M)
            course = braking.Braking(settings, world.loop, world.station_of(options.at))
        case _:
            assert isinstance(settings, of.LaneKeepingSettings)
            if options.world == of.OWN_COURSE:
                world = load_course(None, options.seed, on_build)
            else:
                world = world_for(options)
            course = LaneKeeping(settings, world.loop, world.station_of(options.at))
            course.signposted = not world.timed
    return world, course
