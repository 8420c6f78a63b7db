"""The paver in our own worlds. Towns and tracks have their tests in `maps/`."""

import subprocess
import sys

import numpy as np
import pytest
import shapely

from anywheel_renderer.world.cache import cached
from anywheel_renderer.world.courses.straight import centre_line
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.paving.design import TASK_ROAD
from anywheel_renderer.world.paving.paint import Marking, lane_marking
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.valley import plan

X, Y = plan.AVENUES_X[2], plan.STREETS_Y[1]


def drawn_at(mesh, x, y):
    return mesh.only(shapely.contains_xy(shapely.polygons(mesh.positions[..., :2]), x, y))


def test_the_valleys_city_is_covered_once_and_without_gaps(valley):
    city = shapely.box(*plan.STREETS.city)
    pieces = shapely.intersection(shapely.polygons(valley.layers["paving"].positions[..., :2]), city)
    assert shapely.area(pieces).sum() == pytest.approx(city.area, abs=0.5)
    assert (city - shapely.union_all(pieces)).area < 0.5


def test_a_city_street_has_a_bare_junction_a_crossing_a_stop_line_and_then_lanes(valley):
    paving = valley.layers["paving"]
    markings = [drawn_at(paving, X - back, Y - 2.1).vertices["colour"][0, 0, 3] for back in (8, 13, 30)]
    assert markings == [Marking.NONE, Marking.ZEBRA, lane_marking(1, 1)]
    line = drawn_at(paving, X - 16.25, Y - 2.1).vertices
    assert (
        line["colour"][0, 0, 3] == Marking.GIVE_WAY and np.abs(line["params"][..., 0]).max() < 0.25
    )  # one dash


def test_only_the_street_that_gives_way_has_dashes_across_it(valley):
    x, paving = plan.AVENUES_X[1], valley.layers["paving"]
    side, main = (drawn_at(paving, *spot).vertices for spot in ((x + 2.1, Y - 9), (x - 9, Y - 2.1)))
    assert side["colour"][0, 0, 3] == Marking.GIVE_WAY and np.abs(side["params"][..., 0]).max() > 2
    assert main["colour"][0, 0, 3] == Marking.NONE


def test_a_city_block_has_a_kerb_a_pavement_and_a_lawn(valley):
    found = [valley.ground.under(X + 30, Y + aside, 1.0)[::4] for aside in (4.49, 4.51, 9.09, 9.11)]
    assert [z for z, _ in found] == pytest.approx([0, 0.12, 0.12, 0.12])
    assert [kind for _, kind in found] == [Surface.ASPHALT, Surface.PAVEMENT, Surface.PAVEMENT, Surface.GRASS]


def test_the_citys_outer_corners_are_square(valley):
    x, y = plan.AVENUES_X[0] - 4.48, plan.STREETS_Y[0] - 4.48
    assert valley.ground.under(x, y, 1.0)[4] == Surface.ASPHALT


@pytest.mark.parametrize("lanes", [1, 2, 3, 4])
def test_a_tasks_lines_lie_on_the_edges_of_its_lanes(lanes):
    site = Site("straight", Terrain.flat(4096, 32), np.random.default_rng(1), side_m=3400)
    site.lay_road(centre_line(lanes, 3.6))
    meshes = []
    site.pave = lambda mesh, surface, layer="paving": meshes.append(mesh) if layer == "paving" else None
    pave(site, site.network, TASK_ROAD)
    for number, y in enumerate((np.arange(lanes + 1) - lanes / 2) * 3.6):
        ((vertex, *_),) = np.concatenate([drawn_at(mesh, 0.3, y).vertices for mesh in meshes])
        across, _, edge_line = vertex["params"] + (y - vertex["position"][1], 0, 0)
        if number in (0, lanes):
            assert abs(across) == pytest.approx(edge_line, abs=1e-4)
        else:
            assert (across, vertex["colour"][3]) == (pytest.approx(0, abs=1e-4), Marking.DASHED)


def test_a_start_from_the_cache_needs_no_shapely(valley, tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CACHE_DIR", str(tmp_path))
    cached("valley-1", lambda: valley)
    program = "import sys; sys.modules['shapely'] = None; from anywheel import Drive; Drive(world='valley')"
    subprocess.run([sys.executable, "-c", program], check=True)
