"""The roads and buildings of the valley and the proving ground stay within 2 cm of where they were."""

import functools
from types import SimpleNamespace

import numpy as np
import pytest

from anywheel_renderer.world.catalogue import load_world
from tests.released.frozen import differences, frozen

WITHIN_M = 0.02
WORLDS = frozen("worlds")


@functools.cache
def read_world(name):
    """The only function here that knows how a world is held."""
    world = load_world(name)

    def ground(x, y, below_z):
        height, *_, surface = world.ground.under(x, y, below_z)
        return [height, surface]  # 0 is asphalt, 1 pavement, 2 gravel and 3 grass

    def start(place):
        pose = world.start_at(place)
        return [pose.x, pose.y, pose.z, pose.yaw]

    obstacles = world.obstacles
    return SimpleNamespace(
        ground=ground, start=start, boxes=obstacles.boxes, posts=obstacles.posts, cones=obstacles.cones
    )


def corners(boxes):
    """Two opposite corners of each, so that a turn counts by how far it moves them."""
    boxes = np.asarray(boxes)
    along, across, up, yaw = boxes[:, 3:].T
    reach = np.column_stack(
        [along * np.cos(yaw) - across * np.sin(yaw), along * np.sin(yaw) + across * np.cos(yaw), up]
    )
    return np.hstack([boxes[:, :3] - reach, boxes[:, :3] + reach])


def moved(then, now):
    """The rows that have no match, in any order."""
    return [list(row) for row in np.asarray(then) if np.abs(now - row).max(axis=1).min() > WITHIN_M]


@pytest.mark.parametrize("name", WORLDS)
def test_roads_keep_their_height_surface_and_edges(name):
    """The points are the middle of the road, and 2 cm to either side of each of its edges."""
    then = {f"{x},{y}": [z, surface] for x, y, z, surface in WORLDS[name]["ground"]}
    now = {f"{x},{y}": read_world(name).ground(x, y, z + 1.0) for x, y, z, _ in WORLDS[name]["ground"]}
    assert differences(then, now, WITHIN_M) == []


@pytest.mark.parametrize("name", WORLDS)
def test_buildings_walls_poles_and_cones_stand_where_they_did(name):
    then, now = WORLDS[name], read_world(name)
    assert moved(corners(then["boxes"]), corners(now.boxes)) == []
    assert moved(then["posts"], now.posts) == []
    assert moved(then["cones"], now.cones) == []


@pytest.mark.parametrize("name", WORLDS)
def test_a_car_starts_where_it_did(name):
    starts = WORLDS[name]["starts"]
    assert differences(starts, {place: read_world(name).start(place) for place in starts}, WITHIN_M) == []
