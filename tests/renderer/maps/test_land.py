"""What fills a town between its streets."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.polygons import areas_m2
from anywheel_renderer.world import baking
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.land import fill_land, open_site
from anywheel_renderer.world.maps.town.plots import lay_out_plots
from anywheel_renderer.world.maps.town.town_map import Outline, Patch, TownMap
from anywheel_renderer.world.paving.design import HEADROOM_M, Footprint
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.road import Road

box = shapely.box
STREET = box(-300, -5, 300, 5)
FOOTPRINT = Footprint([STREET], [STREET], [box(95, -5, 135, 5)])
SEA = box(-300, -200, 300, -120)
BUILDINGS = [
    Outline(box(0, 20, 60, 80) - box(15, 35, 45, 65), "apartments", height_m=20, roof="flat"),
    Outline(box(-60, 2, -40, 20), "yes"),
    Outline(box(100, -25, 130, 25), "office", height_m=15),
    Outline(box(-120, 10, -80, 30), "school", name="Escuela Ñandú"),
    Outline(box(-180, 10, -140, 30), "school", name="\u6771\u4eac\u5c0f\u5b66\u6821"),
    Outline(box(160, 20, 200, 36), "church"),
    Outline(box(220, 10, 240, 30), "roof"),
    Outline(box(-230, -3, -220, 3), "shed"),
]
PATCHES = [
    Patch(SEA, "water"),
    Patch(box(-200, -100, -50, 4), "park"),
    Patch(box(-150, -80, -130, -60), "water"),
    Patch(box(-100, -90, -60, -60), "pitch"),
    Patch(box(-40, -60, 0, -10), "parking"),
    Patch(box(10, -60, 40, -10), "sand"),
    Patch(box(50, -100, 300, 10), "wood"),
]


def build(buildings=(), patches=(), trees=()):
    job = Job(Path("town.osm"))
    paths = [np.array([(-190.0, -20.0), (-55.0, -40.0)])]
    town_map = TownMap(
        (-300, -200, 300, 200), [], np.reshape(trees, (-1, 2)), set(), list(buildings), list(patches), paths
    )
    site = open_site(job, town_map)
    site.lay_road(Road(np.array([(-300, 0, 0), (300, 0, 0)]), 7))
    fill_land(job, site, town_map, FOOTPRINT)
    world = site.finish({"start": 0.0})
    world.notes = job.notes
    return world


@pytest.fixture(scope="module")
def town():
    return build(BUILDINGS, PATCHES, [(-20, 4), (-280, 60)])


def solids(world, z):
    """The plans of the boxes at a height."""
    x, y, _, along, across, _, yaw = world.obstacles.boxes[
        np.abs(world.obstacles.boxes[:, 2] - z) < world.obstacles.boxes[:, 5]
    ].T
    corners = [
        (x + a * np.cos(yaw) - b * np.sin(yaw), y + a * np.sin(yaw) + b * np.cos(yaw))
        for a, b in ((along, across), (-along, across), (-along, -across), (along, -across))
    ]
    return shapely.union_all(shapely.polygons(np.transpose(corners, (2, 0, 1))))


def top_m(world, shape):
    points = np.concatenate([world.layers[name].positions for name in ("facades", "solids")]).reshape(-1, 3)
    return points[shapely.intersects_xy(shape, points[:, 0], points[:, 1]), 2].max()


def pixel(world, picture, x, y):
    column, row = (int((value / world.side_m + 0.5) * len(picture)) for value in (x, y))
    return picture[row, column]


def test_the_ground_covers_all_but_streets_and_water_exactly_once(town):
    ground = shapely.union_all(shapely.polygons(town.ground.paving[..., :2]), grid_size=1e-3)
    assert areas_m2(town.ground.paving).sum() == pytest.approx(ground.area, abs=1)
    land = box(-300, -200, 300, 200) - STREET - SEA - box(-150, -80, -130, -60)
    assert (land ^ (ground & box(-300, -200, 300, 200))).area < 1


@pytest.mark.parametrize(
    ("x", "y", "surface"),
    [
        (-180, -90, Surface.GRASS),
        (-20, -30, Surface.ASPHALT),
        (20, -30, Surface.GRAVEL),
        (30, 17, Surface.PAVEMENT),
    ],
)
def test_each_cover_has_its_grip(town, x, y, surface):
    height, *_, found = town.ground.under(x, y, 0.5)
    assert (height, found) == (0, surface)


def test_a_car_sinks_in_a_pond_inside_a_park(town):
    assert town.ground.under(-140, -70, 0.5)[0] < town.water_z - 1 < 0


def test_the_sea_runs_on_to_the_horizon_and_hills_close_the_other_side(town):
    water = shapely.union_all(shapely.polygons(town.layers["water"].positions[..., :2]))
    assert water.contains(shapely.LineString([(1, -125), (1, -5000)]))
    assert all(town.ground.under(1, y, 500)[0] < town.water_z for y in range(-125, -2000, -25))
    assert town.ground.under(0, 1400, 500)[0] > 30


def test_a_wall_lines_the_shore_and_none_crosses_the_open_sea(town):
    corners = town.layers["solids"].positions
    quays = corners[corners[..., 2].min(axis=1) < town.water_z]
    along = shapely.union_all(shapely.linestrings(quays[..., :2])).buffer(0.01)
    assert along.contains(shapely.LineString([(-290, -120), (290, -120)]))
    assert not along.intersects(box(-350, -1000, 350, -125))


def test_a_car_can_drive_from_the_town_into_the_country(town):
    heights = [town.ground.under(-250, y, 50)[0] for y in np.arange(100, town.side_m / 2, 0.5)]
    assert np.abs(np.diff(heights)).max() < 0.15


def test_walls_are_solid_and_a_courtyard_is_open(town):
    walls = solids(town, 1.0)
    assert walls.buffer(0.01).contains(BUILDINGS[0].shape.boundary)
    assert not walls.intersects(box(15.1, 35.1, 44.9, 64.9))
    roofs = shapely.polygons(town.layers["solids"].positions[..., :2])
    assert not shapely.intersects_xy(roofs, 30, 50).any()


def test_a_mapped_height_is_kept(town):
    assert top_m(town, BUILDINGS[0].shape.boundary) == pytest.approx(20)


def test_a_building_is_trimmed_back_from_the_street(town):
    assert not solids(town, 1.0).intersects(STREET)
    assert solids(town, 1.0).distance(shapely.Point(-50, 5)) < 1


def test_a_building_bridges_a_passage(town):
    assert not solids(town, HEADROOM_M).intersects(STREET)
    assert solids(town, HEADROOM_M + 1).intersects(shapely.Point(100.2, 0))


def test_a_car_can_drive_under_a_canopy(town):
    assert not solids(town, 1.0).intersects(BUILDINGS[6].shape)
    assert top_m(town, BUILDINGS[6].shape) > HEADROOM_M


def test_a_church_has_a_spire_toward_the_west(town):
    assert top_m(town, box(160, 20, 170, 36)) > top_m(town, box(180, 20, 201, 36)) + 10


def test_a_school_shows_its_name_to_the_street_if_the_font_has_its_letters(town):
    (caption,) = town.captions
    assert caption.text == "Escuela Ñandú"
    assert caption.yaw == pytest.approx(-np.pi / 2)


def test_no_crown_hangs_over_the_road(town):
    for name, rows in town.plants.items():
        crown_m = np.linalg.norm(species()[name].meshes[0].positions[..., :2], axis=-1).max() * rows[:, 7]
        beside = np.abs(rows[:, 0]) < 300
        assert (np.abs(rows[:, 1]) - crown_m)[beside].min() > 3.5 - 1e-6


def test_mapped_trees_are_planted_and_one_on_the_pavement_steps_back(town):
    trunks = shapely.multipoints(town.obstacles.posts[:, :2])
    assert trunks.distance(shapely.Point(-280, 60)) < 0.01
    assert trunks.distance(shapely.Point(-20, 6)) < 1.1
    assert not trunks.intersects(STREET | SEA)


def test_shade_falls_on_the_level_ground(town):
    x, y = np.array([60, 60]) - TO_SUN[:2] / TO_SUN[2] * 20
    assert pixel(town, town.shade, x - 2, y) == 0
    assert pixel(town, town.shade, x + 3, y) > 0


def test_the_chart_shows_water_parks_buildings_and_streets_but_not_the_tour(town):
    for spot, ink in (
        ((0, -150), baking.CHART_WATER),
        ((-180, -90), baking.CHART_PARK),
        ((7, 50), baking.CHART_BUILDING),
        ((-250, 150), baking.CHART_LAND),
    ):
        assert pixel(town, town.chart, *spot).tolist() == rgba(ink)[:3].tolist()
    assert pixel(town, town.chart, -250, 0).min() > 150


def test_the_summary_counts_guesses_and_buildings_left_out(town):
    assert {note.phrase: note.values["count"] for note in town.notes} == {
        "land.guessed": 5,
        "land.dropped": 1,
    }


def test_a_map_of_roads_alone_has_grass():
    assert build().ground.under(0, 50, 1) == (0, 0, 0, 1, Surface.GRASS)


corners = st.lists(st.tuples(st.integers(80, 150), st.integers(-30, 30)), min_size=3, max_size=6)


@settings(max_examples=40)
@given(st.lists(corners, min_size=1, max_size=5))
def test_buildings_never_overlap_each_other_or_the_street(point_sets):
    hulls = [shapely.MultiPoint(points).convex_hull for points in point_sets]
    outlines = [Outline(hull, "yes") for hull in hulls if hull.area]
    plots = lay_out_plots(outlines, np.zeros(len(outlines)), FOOTPRINT, np.random.default_rng(1))
    shapes = [plot.shape for plot in plots]
    assert sum(shape.area for shape in shapes) == pytest.approx(shapely.union_all(shapes).area, abs=0.5)
    for plot in plots:
        standing = plot.shape if plot.passage is None else plot.shape - plot.passage
        assert (standing & STREET).area < 0.01
