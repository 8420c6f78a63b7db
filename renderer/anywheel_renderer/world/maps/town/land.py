"""Everything in a town that is not street."""

from concurrent.futures import Future

import numpy as np
from PIL.Image import Image

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.workers import meanwhile, shape_workers
from anywheel_renderer.world.baking import bake_shade, draw_relief, draw_town_chart
from anywheel_renderer.world.earthworks import coarser_levels
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town import outskirts
from anywheel_renderer.world.maps.town.covers import by_cover, divide_ground, lay_ground
from anywheel_renderer.world.maps.town.facades import find_walls, raise_walls
from anywheel_renderer.world.maps.town.greenery import plant_town
from anywheel_renderer.world.maps.town.landmarks import add_landmarks
from anywheel_renderer.world.maps.town.plots import built_shares, lay_out_plots, yards_round
from anywheel_renderer.world.maps.town.roofs import add_roofs
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.paving.design import Footprint
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain

_ROAMING_M = 120.0  # how far a car may drive into the country
_UNSHADED_M = 40.0


class TownSite(Site):
    """Its ground is paving at a height of 0, and the terrain lies out of sight below that."""

    relief: Future[Image]
    """The ground of its chart, which a thread draws once the terrain has its shape."""

    def height(self, x: float, y: float) -> float:
        return max(super().height(x, y), 0.0)

    def _cut_away(self, paving: Array) -> None:
        """The terrain is already lower than any tunnel."""

    def _levels(self) -> list[Terrain]:
        return coarser_levels(self.terrain, np.zeros((0, 3)), outskirts.LEVELS)

    def _shade(self, casters: tuple[Mesh, ...], plants: dict[str, Array]) -> Array:
        # Shade on the picture's edge would be smeared over all the hills beyond it.
        reach_m = self.side_m / 2 - _UNSHADED_M
        within = {name: rows[np.abs(rows[:, :2]).max(axis=1) < reach_m] for name, rows in plants.items()}
        return bake_shade(self.terrain, casters, within, self.side_m, floor_z=0.0)

    def _chart(self, solids: Mesh) -> Array:
        return draw_town_chart(self.relief.result(), self.chart_areas, self.network.roads, self.side_m)


def open_site(job: Job, town: TownMap) -> Site:
    terrain = outskirts.blank_terrain(town.bounds)
    side_m = 2 * (max(map(abs, outskirts.apron(terrain, town.bounds))) + _ROAMING_M)
    site = TownSite(job.path.name.split(".")[0], terrain, np.random.default_rng(job.seed), side_m)
    site.water_z = outskirts.WATER_Z
    outskirts.shape_outskirts(site, town)
    site.relief = meanwhile(lambda: draw_relief(terrain, site.water_z, side_m, floor_z=0.0))
    return site


def fill_land(job: Job, site: Site, town: TownMap, footprint: Footprint) -> None:
    shares = built_shares(town.buildings)
    yards = yards_round(town.buildings, shares)
    with shape_workers(beside_work=True) as workers:
        tiles = divide_ground(site, town, footprint.covered, yards, workers)
        outskirts.tint_under(site, [*footprint.covered, *yards])
        plots = lay_out_plots(town.buildings, shares, footprint, site.random)
        walls = find_walls(plots, footprint.covered)
        raise_walls(site, plots, walls)
        add_roofs(site, plots)
        add_landmarks(site, plots, walls)
        pieces = by_cover(tiles)
        lay_ground(site, town, pieces, workers)
    plant_town(site, town, pieces, footprint.kept_clear, [plot.shape for plot in plots])

    built = {id(plot.outline): plot.outline for plot in plots}.values()
    if guessed := sum(not (outline.height_m or outline.storeys) for outline in built):
        job.note("land.guessed", count=guessed)
    if dropped := len(town.buildings) - len(built):
        job.note("land.dropped", count=dropped)
