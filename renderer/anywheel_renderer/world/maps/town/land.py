"""Everything in a town that is not street."""

import numpy as np
import shapely

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.network import Footprint
from anywheel_renderer.world.maps.town.survey import Survey
from anywheel_renderer.world.paving import marked
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain


def open_site(job: Job, survey: Survey) -> Site:
    side_m = 2 * max(abs(edge) for edge in survey.bounds) + 200
    terrain = Terrain.flat(side_m * 2, side_m / 64)
    terrain.heights -= 20
    return Site(job.path.name.split(".")[0], terrain, np.random.default_rng(job.seed), side_m)


def fill_land(job: Job, site: Site, survey: Survey, footprint: Footprint) -> None:
    west, south, east, north = survey.bounds
    streets = shapely.STRtree(footprint.covered)
    for x in np.arange(west, east, 100):
        for y in np.arange(south, north, 100):
            tile = shapely.box(x, y, x + 100, y + 100)
            free = tile - shapely.union_all(streets.geometries[streets.query(tile)])
            parts = shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(free)))
            corners = np.nan_to_num(shapely.get_coordinates(parts, include_z=True)).reshape(-1, 4, 3)[:, :3]
            site.pave(Mesh.of(corners, marked(palette.MEADOW)), Surface.GRASS)
