"""The ground and obstacles near one moving body, as MuJoCo sees them.

MuJoCo's step slows with every static shape, and a recompile stalls a frame. So each body has a few
preallocated shapes, which are moved onto whatever is nearest. They move by position, never by the clock.
"""

from dataclasses import dataclass
from math import cos, dist, hypot, sin

import mujoco
import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_S
from anywheel_renderer.world.ground import Contact
from anywheel_renderer.world.obstacles import Obstacles

FAR_BELOW = (0.0, 0.0, -1e5)
_TILE_M = 32.0
_SIGHT_M = 10.0  # a tile lists everything this near to it; more than any body's radius plus the slack
_SLACK_M = 1.0  # how far a body moves before its shapes are chosen again
_KEPT_TILES = 512
_LIFT_MPS = 0.8

_Tile = tuple[Array, Array, Array, Array, Array]
"""Its obstacles' rows; their middles and half sizes, by axis; and the cosines and sines of their turns."""


@dataclass(frozen=True, slots=True)
class Touch:
    """How two shapes meet."""

    friction: float
    settle_s: float
    damping: float = 1.0
    """1 does not bounce; less does."""


def new_scene() -> mujoco.MjSpec:
    """An empty scene in which only the pairs given to `add_pair` collide."""
    scene = mujoco.MjSpec()
    scene.option.timestep = STEP_S
    scene.option.gravity = (0.0, 0.0, -GRAVITY_MPS2)
    scene.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    scene.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    scene.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE
    scene.default.geom.contype = scene.default.geom.conaffinity = 0
    return scene


def add_pair(scene: mujoco.MjSpec, first: str, second: str, touch: Touch) -> None:
    scene.add_pair(
        name=f"{first} on {second}",
        geomname1=first,
        geomname2=second,
        condim=3 if touch.friction else 1,
        friction=(touch.friction, touch.friction, 0.0, 0.0, 0.0),
        solref=(touch.settle_s, touch.damping),
    )


def add_convex(scene: mujoco.MjSpec, body: mujoco.MjsBody, name: str, corners: list[Vec3]) -> None:
    scene.add_mesh(name=name, uservert=np.ravel(corners))
    body.add_geom(name=name, type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name)


def _add_static(scene: mujoco.MjSpec, name: str, kind: mujoco.mjtGeom) -> None:
    # The turn stops the compiler from noting that the shape shares the world's axes for good.
    scene.worldbody.add_geom(name=name, type=kind, size=(1, 1, 1), pos=FAR_BELOW, quat=(0.8, 0, 0, 0.6))


class Slab:
    """A plane that one shape rests on, laid on the ground below that shape."""

    def __init__(self, model: mujoco.MjModel, shape: str) -> None:
        geom = model.geom(f"{shape} slab")
        self._position, self._orientation = geom.pos, geom.quat
        self._friction = model.pair(f"{shape} on {shape} slab").friction
        self._full_friction = float(self._friction[0])

    @staticmethod
    def add(scene: mujoco.MjSpec, shape: str, touch: Touch) -> None:
        _add_static(scene, f"{shape} slab", mujoco.mjtGeom.mjGEOM_PLANE)
        add_pair(scene, shape, f"{shape} slab", touch)

    def lay(self, x: float, y: float, ground: Contact, speed_mps: float = 0.0) -> None:
        """MuJoCo lifts a sliding contact at its speed times its friction, so friction fades with speed."""
        self._friction[:2] = min(self._full_friction, _LIFT_MPS / (speed_mps + 1e-9))
        height, nx, ny, nz, _ = ground
        size = hypot(1.0 + nz, nx, ny)
        self._position[:] = x, y, height
        self._orientation[:] = (1.0 + nz) / size, -ny / size, nx / size, 0.0

    def remove(self) -> None:
        self.lay(0.0, 0.0, (FAR_BELOW[2], 0.0, 0.0, 1.0, 0))


class ObstacleIndex:
    """Finds the obstacles near a point. A post is listed as the box round it, with a flag."""

    def __init__(self, obstacles: Obstacles) -> None:
        boxes = np.vstack([np.reshape(obstacles.boxes, (-1, 7)), obstacles.nets])
        x, y, foot, radius, height = np.reshape(obstacles.posts, (-1, 5)).T
        posts = np.column_stack([x, y, foot + height / 2, radius, radius, height / 2, 0 * x, 0 * x + 1])
        self._rows = np.vstack([np.column_stack([boxes, np.zeros(len(boxes))]), posts])
        self._x, self._y = self._rows[:, 0].copy(), self._rows[:, 1].copy()
        self._reach = np.hypot(self._rows[:, 3], self._rows[:, 4]) + _TILE_M / 2 + _SIGHT_M
        self.is_walled = len(obstacles.nets) > 0
        """The world is a circuit, on which a car can hit no box but its barriers."""
        self._tiles: dict[tuple[int, int], _Tile] = {}

    def near(self, point: Vec3, reach_m: float) -> tuple[list[list[float]], float]:
        """The obstacles within reach, nearest first, and the distance within which there is none."""
        key = (int(point[0] // _TILE_M), int(point[1] // _TILE_M))
        rows, centres, halves, c, s = self._tiles.get(key) or self._index(key)
        if not len(rows):
            return [], _SIGHT_M
        x, y, _ = outside = np.array(point)[:, None] - centres
        outside[0], outside[1] = c * x + s * y, c * y - s * x
        outside = np.maximum(np.abs(outside) - halves, 0.0)
        squares = np.add.reduce(outside * outside)
        least = float(squares[squares.argmin()])
        found: list[list[float]] = []
        if least < reach_m * reach_m:
            (close,) = (squares < reach_m * reach_m).nonzero()
            found = rows[close[squares[close].argsort(kind="stable")]].tolist()
        return found, min(least**0.5, _SIGHT_M)

    def _index(self, key: tuple[int, int]) -> _Tile:
        if len(self._tiles) > _KEPT_TILES:
            self._tiles.clear()
        x, y = ((i + 0.5) * _TILE_M for i in key)
        rows = self._rows[(np.abs(self._x - x) < self._reach) & (np.abs(self._y - y) < self._reach)]
        centres, halves = rows[:, :3].T.copy(), rows[:, 3:6].T.copy()
        self._tiles[key] = rows, centres, halves, np.cos(rows[:, 6]), np.sin(rows[:, 6])
        return self._tiles[key]


class NearbyObstacles:
    """The boxes and posts that one shape can hit."""

    def __init__(
        self, model: mujoco.MjModel, shape: str, slots: int, index: ObstacleIndex, radius_m: float
    ) -> None:
        self._model, self._index, self._radius = model, index, radius_m
        self._slots = [
            [model.geom(f"{shape} {kind} {i}").id for i in range(slots)] for kind in ("box", "post")
        ]
        self._used = [0, 0]
        self._chosen_at, self._good_for_m = FAR_BELOW, 0.0

    @staticmethod
    def add(scene: mujoco.MjSpec, shape: str, slots: int, touch: Touch) -> None:
        for kind, geom in (("box", mujoco.mjtGeom.mjGEOM_BOX), ("post", mujoco.mjtGeom.mjGEOM_CYLINDER)):
            for i in range(slots):
                _add_static(scene, f"{shape} {kind} {i}", geom)
                add_pair(scene, shape, f"{shape} {kind} {i}", touch)

    def touches_barrier(self, data: mujoco.MjData) -> bool:
        return self._index.is_walled and not set(self._slots[0]).isdisjoint(
            data.contact.geom.ravel().tolist()
        )

    def follow(self, position: Vec3) -> None:
        if dist(position, self._chosen_at) < self._good_for_m:
            return
        rows, clear_m = self._index.near(position, self._radius + _SLACK_M)
        self._chosen_at, self._good_for_m = position, max(_SLACK_M, clear_m - self._radius)
        if not (rows or any(self._used)):
            return
        model = self._model
        for is_post, slots in enumerate(self._slots):
            chosen = [row for row in rows if row[7] == is_post][: len(slots)]
            for geom, (x, y, z, a, b, c, yaw, _) in zip(slots, chosen, strict=False):
                model.geom_pos[geom] = x, y, z
                model.geom_quat[geom] = cos(yaw / 2), 0.0, 0.0, sin(yaw / 2)
                model.geom_size[geom] = (a, c, 0.0) if is_post else (a, b, c)
                model.geom_aabb[geom, 3:] = a, b, c
                model.geom_rbound[geom] = hypot(a, b, c)
            for geom in slots[len(chosen) : self._used[is_post]]:
                model.geom_pos[geom] = FAR_BELOW
            self._used[is_post] = len(chosen)
