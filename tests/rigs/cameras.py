"""Moves cars that have no physics past the cameras, and tells by a world's own triangles where an eye is."""

import math
from types import SimpleNamespace

import numpy as np

from anywheel_renderer.geometry.transforms import rotation, translation
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.scenes.drive.clearance import Box
from anywheel_renderer.scenes.drive.pack_camera import PackCamera
from anywheel_renderer.world.plants import species

FRAME_S = 1 / 30
ASPECT = 16 / 9


def car_at(x, y, z, yaw):
    return translation(x, y, z) @ rotation("z", yaw)


def chase(world, poses, vehicles=None):
    """The eye for each of a car's poses, a frame apart."""
    camera, state = ChaseCamera(world, 4.4), SimpleNamespace(speed_mps=10.0)
    boxes = [] if vehicles is None else list(map(Box._make, vehicles))
    return np.array([camera.follow(pose, state, FRAME_S, ASPECT, boxes).position for pose in poses])


def pack_frames(world, start_m, metres, spread_m=60.0, speed_mps=22.0, aspect=ASPECT):
    """The shared camera and the places of eight cars, on each frame of a drive along the route."""
    camera, route = PackCamera(world), world.route
    for s in np.arange(start_m, start_m + metres, speed_mps * FRAME_S):
        stations = (s - np.linspace(0, spread_m, 8)).tolist()
        cars = np.array(
            [route.to_world(it, route.lane_offset(it, i % route.lanes)) for i, it in enumerate(stations)]
        )
        poses = np.array([car_at(*car, route.heading(it)) for car, it in zip(cars, stations, strict=True)])
        yield camera.follow(list(poses), (poses[:, :3, 0] * speed_mps).tolist(), FRAME_S, aspect), cars


def in_view(camera, points):
    x, y, _, depth = camera.matrix() @ np.column_stack([points, np.ones(len(points))]).T
    return (np.abs(x) < depth) & (np.abs(y) < depth)


def _crossings(triangles, point):
    """How far above a point each triangle is that a vertical line through it meets."""
    a, b, c = np.moveaxis(triangles - point, 1, 0)
    areas = np.array([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))])
    hit = (areas > 0).all(axis=0) | (areas < 0).all(axis=0)
    return (areas * [a[:, 2], b[:, 2], c[:, 2]])[:, hit].sum(axis=0) / areas[:, hit].sum(axis=0)


def in_a_tree(world, point):
    """One tree has leaves both above it and below it."""
    for name, rows in world.plants.items():
        for x, y, z, w, _, _, turn, size, _ in rows[np.hypot(*(rows[:, :2] - point[:2]).T) < 9]:
            tree = species()[name].meshes[0].scaled(size, size, size).at(x, y, z, 2 * math.atan2(turn, w))
            heights = _crossings(tree.positions, point)
            if (heights > 0).any() and (heights < 0).any():
                return True
    return False


def under_a_roof(world, point):
    roofs = (world.layers[name].positions for name in ("facades", "solids", "paving"))
    near = (it[np.abs(it[:, 0, :2] - point[:2]).max(axis=1) < 80] for it in roofs)
    return any((_crossings(it, point) > 0).any() for it in near)


def in_a_box(boxes, point):
    dx, dy, dz = (point - boxes[:, :3]).T
    cos, sin = np.cos(boxes[:, 6]), np.sin(boxes[:, 6])
    return (boxes[:, 3:6] > np.abs([dx * cos + dy * sin, dy * cos - dx * sin, dz]).T).all(axis=1).any()
