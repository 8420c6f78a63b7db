"""A world while it is being built."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.geometry.workers import shape_workers
from anywheel_renderer.world import palette
from anywheel_renderer.world.baking import bake_shade, draw_chart
from anywheel_renderer.world.earthworks import coarser_levels, keep_below
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import LAYERS, Caption, Rectangle, World

_LEVELS = 4
_SAMPLE_M = 1.5


def points_on(triangles: Array) -> Array:
    """Points all over some triangles, edges included, about `_SAMPLE_M` apart."""
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    divisions = np.ceil(longest / _SAMPLE_M).astype(int)
    points = [np.zeros((0, 3))]
    for n in sorted(set(divisions.tolist())):
        weights = np.array([(i, j, n - i - j) for i in range(n + 1) for j in range(n + 1 - i)]) / n
        points.append((weights @ triangles[divisions == n]).reshape(-1, 3))
    return np.concatenate(points)


class Site:
    """Shape the terrain, pave, then add whatever stands on the land, and `finish`."""

    network: RoadNetwork
    route: Route
    """Both are set before anything is paved."""

    def __init__(self, name: str, terrain: Terrain, random: np.random.Generator, side_m: float) -> None:
        """Cars stay in a square of `side_m` about the origin. The terrain has a multiple of 128 cells."""
        self.name, self.terrain, self.random, self.side_m = name, terrain, random, side_m
        self.land_colours = np.broadcast_to(rgba(palette.MEADOW)[:3], (*terrain.heights.shape, 3)).copy()
        self.captions: list[Caption] = []
        self.cones: list[Vec3] = []
        self.water_z = -math.inf
        self.paved_over: list[Rectangle] = []
        self.chart_areas: list[tuple[str, Array]] = []
        """Inks, and the triangles that a town's chart shows in them."""
        self._meshes: dict[str, list[Mesh]] = {name: [] for name in LAYERS}
        self._paving: list[Array] = []
        self._surfaces: list[Array] = []
        self._paved_points = [np.zeros((0, 3))]
        self._boxes: list[tuple[float, ...]] = []
        self._nets: list[tuple[float, ...]] = []
        self._posts = [np.zeros((0, 5))]
        self._plants: dict[str, list[Array]] = {}

    def lay_road(self, road: Road) -> None:
        """For a world of one road, which is also its route."""
        self.network, self.route = link_roads([road]), Route.along(road)

    def height(self, x: float, y: float) -> float:
        return float(self.terrain.height(np.array(x), np.array(y)))

    def tint(self, colour: str, share: Array) -> None:
        """Mix a colour into the land's, by a share for each vertex."""
        self.land_colours += (rgba(colour)[:3] - self.land_colours) * share[..., None]

    def add(self, layer: str, mesh: Mesh) -> None:
        self._meshes[layer].append(mesh)

    def pave(self, mesh: Mesh, surface: Surface, layer: str = "paving") -> None:
        """Add triangles that are both drawn and driven on. The land is cut away under all but grass."""
        self.add(layer, mesh)
        level = mesh.positions[mesh.normals[:, 0, 2] > 0.2].astype(float)
        self._paving.append(level)
        self._surfaces.append(np.full(len(level), surface, np.uint8))
        if surface is not Surface.GRASS:
            self._cut_away(level)

    def block(self, centre: Vec3, size: Vec3, yaw: float = 0.0) -> None:
        """Make a box solid."""
        self._boxes.append((*centre, size[0] / 2, size[1] / 2, size[2] / 2, yaw))

    def block_all(self, centres: Array, sizes: Array, yaws: Array, *, nets: bool = False) -> None:
        """Make many boxes solid: (n, 3), (n, 3) and (n,). Nets stop cars, and no camera."""
        rows = np.column_stack([centres, sizes / 2, yaws]).tolist()
        (self._nets if nets else self._boxes).extend(map(tuple, rows))

    def post(self, foot: Vec3, radius: float, height: float) -> None:
        """Make an upright cylinder solid."""
        self._posts.append(np.array([[*foot, radius, height]]))

    def plant(
        self, name: str, spots: Array, sizes: tuple[float | Array, float | Array] = (0.8, 1.25)
    ) -> None:
        """Plant one species at (n, 3) spots, or on the land at (n, 2) ones, between two sizes."""
        count = len(spots)
        if count == 0:
            return
        z = spots[:, 2] if spots.shape[1] == 3 else self.terrain.height(spots[:, 0], spots[:, 1])
        half_yaw, size = self.random.uniform(0, np.pi, count), self.random.uniform(*sizes, count)
        feet, zero = np.column_stack([spots[:, :2], z]), np.zeros(count)
        turn = np.column_stack([np.cos(half_yaw), zero, zero, np.sin(half_yaw)])
        rows = np.column_stack([feet, turn, size, self.random.uniform(-1, 1, count)])
        self._plants.setdefault(name, []).append(rows)
        if radius := species()[name].solid_radius_m:
            height = species()[name].meshes[0].positions[..., 2].max() * size
            self._posts.append(np.column_stack([feet - (0, 0, 1), radius * size, height + 1]))

    def finish(self, places: dict[str, float]) -> World:
        self._fence()
        layers = {name: Mesh.join(meshes) for name, meshes in self._meshes.items()}
        plants = {name: np.concatenate(rows) for name, rows in self._plants.items()}
        with shape_workers() as workers:
            charting = workers.submit(self._chart, layers["solids"])
            shade, chart = self._shade((layers["facades"], layers["solids"]), plants), charting.result()
        return World(
            name=self.name,
            network=self.network,
            route=self.route,
            places=places,
            ground=Ground(self.terrain, np.concatenate(self._paving), np.concatenate(self._surfaces)),
            obstacles=Obstacles(
                np.array(self._boxes),
                np.concatenate(self._posts),
                np.array(self.cones).reshape(-1, 3),
                np.array(self._nets).reshape(-1, 7),
            ),
            levels=self._levels(),
            land_colours=np.clip(self.land_colours, 0, 255).astype(np.uint8),
            layers=layers,
            plants=plants,
            captions=self.captions,
            shade=shade,
            chart=chart,
            side_m=self.side_m,
            water_z=self.water_z,
            paved_over=self.paved_over,
        )

    def _cut_away(self, paving: Array) -> None:
        self._paved_points.append(points := points_on(paving))
        keep_below(self.terrain, points, 0.1)

    def _levels(self) -> list[Terrain]:
        return coarser_levels(self.terrain, np.concatenate(self._paved_points)[::3], _LEVELS)

    def _shade(self, casters: tuple[Mesh, ...], plants: dict[str, Array]) -> Array:
        return bake_shade(self.terrain, casters, plants, self.side_m)

    def _chart(self, solids: Mesh) -> Array:
        roofs = solids.positions[solids.normals[:, 0, 2] > 0.5]
        return draw_chart(self.terrain, self.water_z, roofs, self.network.roads, self.route, self.side_m)

    def _fence(self) -> None:
        """The hills stop most cars; this stops the rest, well inside the land that is drawn."""
        half, piece = self.side_m / 2, 50.0
        for along in np.arange(-half, half, piece) + piece / 2:
            for x, y, yaw in (
                (along, -half, 0.0),
                (along, half, 0.0),
                (-half, along, np.pi / 2),
                (half, along, np.pi / 2),
            ):
                self.block((x, y, self.height(x, y)), (piece + 4, 4.0, 200.0), yaw)
