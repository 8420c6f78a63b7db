"""The city's blocks, and what stands on them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from anywheel_renderer.world import furniture
from anywheel_renderer.world.buildings import Building
from anywheel_renderer.world.paving.design import KERB_M
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.valley import plan

_DOWNTOWN = (plan.AVENUES_X[3] + 20, plan.STREETS_Y[2] - 10)
_SQUARE = (plan.AVENUES_X[2] + 40, plan.STREETS_Y[1] + 40)  # a spot in the block that is a park
_HOUSE_PLOT_M = 24.0


@dataclass(frozen=True)
class Block:
    """To the face of its kerb."""

    west: float
    south: float
    east: float
    north: float
    faces: float | None = None
    """For a block on the outskirts, the direction of its only street."""


def _blocks() -> list[Block]:
    xs, ys, half = plan.AVENUES_X, plan.STREETS_Y, plan.STREET_M / 2
    (west, south), (east, north) = plan.CITY_LOW, plan.CITY_HIGH
    blocks = [
        Block(x0 + half, y0 + half, x1 - half, y1 - half)
        for x0, x1 in pairwise(xs)
        for y0, y1 in pairwise(ys)
    ]
    blocks.append(Block(west, south, east, ys[0] - half, math.pi / 2))
    blocks.append(Block(west, ys[-1] + half, east, north, -math.pi / 2))
    for x0, x1, gate_y, faces in (
        (west, xs[0] - half, plan.WEST_GATE_Y, 0.0),
        (xs[-1] + half, east, plan.EAST_GATE_Y, math.pi),
    ):
        blocks.append(Block(x0, ys[0] - half, x1, gate_y - half, faces))
        blocks.append(Block(x0, gate_y + half, x1, ys[-1] + half, faces))
    return blocks


def build(site: Site) -> None:
    site.paved_over.append((plan.AVENUES_X[0], plan.STREETS_Y[0], plan.AVENUES_X[-1], plan.STREETS_Y[-1]))
    for block in _blocks():
        if block.faces is not None:
            _houses(site, block, block.faces)
            continue
        _street_furniture(site, block)
        if block.west < _SQUARE[0] < block.east and block.south < _SQUARE[1] < block.north:
            _park(site, block)
        else:
            _street_fronts(site, block)


def _spot(block: Block, facing: float, out_m: float, along_m: float) -> Pose:
    """From the block's middle, `out_m` toward one side and `along_m` to the left of that."""
    cos, sin = math.cos(facing), math.sin(facing)
    x, y = (block.west + block.east) / 2, (block.south + block.north) / 2
    return Pose(x + out_m * cos - along_m * sin, y + out_m * sin + along_m * cos, KERB_M, facing)


def _fronting(pose: Pose) -> Pose:
    """The pose of a building whose front looks the way that this one does."""
    return Pose(pose.x, pose.y, pose.z, pose.yaw + math.pi / 2)


def _street_fronts(site: Site, block: Block) -> None:
    """Each side has a row of buildings that takes one corner, like the sails of a windmill."""
    random = site.random
    half = (block.east - block.west) / 2 - plan.STREETS.pavement_m + 0.7
    middle = _spot(block, 0, 0, 0)
    downtown = math.exp(-((math.dist((middle.x, middle.y), _DOWNTOWN) / 125) ** 2))
    depth = random.uniform(13, 16) + 6 * downtown
    for side in range(4):
        count = 2 if random.random() < downtown else 3
        shares = np.cumsum([0, *random.uniform(0.8, 1.25, count)])
        for start, end in pairwise((shares / shares[-1] * (2 * half - depth) - half).tolist()):
            pose = _fronting(_spot(block, side * math.pi / 2, half - depth / 2, (start + end) / 2))
            building = Building(site, pose, end - start - 0.06, depth - random.uniform(0.06, 0.5))
            if random.random() < downtown * 0.7:
                building.tower(int(7 + downtown * random.uniform(2, 17)))
            else:
                building.terrace(int(random.uniform(2.6, 5.4) + 2 * downtown))


def _street_furniture(site: Site, block: Block) -> None:
    half = (block.east - block.west) / 2
    for side in range(4):
        facing = side * math.pi / 2
        for along in (-21.0, 7.0):
            furniture.street_lamp(site, _spot(block, facing, half - 0.8, along))
        spots = [_spot(block, facing, half - 1.3, along) for along in (-7.0, 21.0)]
        kind = ("birch", "maple", "birch", "oak")[site.random.integers(4)]
        site.plant(kind, np.array([(spot.x, spot.y, spot.z) for spot in spots]), (0.58, 0.7))


def _park(site: Site, block: Block) -> None:
    Building(site, _spot(block, 0, 14, -14), 8.0, 8.0).clock_tower()
    for kind in ("oak", "maple", "bush", "birch", "bush"):
        spots = [_spot(block, 0, *site.random.uniform(-29, 29, 2)) for _ in range(7)]
        tower = _spot(block, 0, 18, -18)
        clear = [
            (spot.x, spot.y, spot.z) for spot in spots if math.dist((spot.x, spot.y), (tower.x, tower.y)) > 19
        ]
        site.plant(kind, np.array(clear).reshape(-1, 3))


def _houses(site: Site, block: Block, facing: float) -> None:
    length = max(block.east - block.west, block.north - block.south) - 2 * plan.STREETS.pavement_m
    count = int(length / _HOUSE_PLOT_M)
    for plot in range(count):
        along = ((plot + 0.5) / count - 0.5) * length
        Building(site, _fronting(_spot(block, facing, 0.0, along)), site.random.uniform(10, 14), 9.0).house()
        if plot:
            between = _spot(block, facing, site.random.uniform(-6, 7), along - length / count / 2)
            kind = ("oak", "birch", "maple", "pine")[site.random.integers(4)]
            site.plant(kind, np.array([(between.x, between.y, between.z)]), (0.7, 1.0))
