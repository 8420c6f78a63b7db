"""The roads, buildings and water that a map's shapes become."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol.errors import UserError
from anywheel_renderer.world.maps.town.reading import read_town
from tests.rigs.osm import OsmMap, square


@pytest.fixture
def town():
    """A street along the south of a map that is 500 m square with its margin."""
    town = OsmMap(bounds=(-200, -200, 200, 200))
    town.road(*[(x, -100) for x in range(-200, 201, 20)], name="High Street")
    town.area(*square(0, -150, 10), building="yes")
    return town


def water(town_map):
    return shapely.union_all([patch.shape for patch in town_map.patches if patch.cover == "water"])


def counts(job):
    return {note.phrase: note.values["count"] for note in job.notes if "count" in note.values}


def size_m(town_map):
    return np.subtract(town_map.bounds[2:], town_map.bounds[:2])


def test_a_missing_node_gives_two_pieces_and_a_warning(town, tmp_path):
    town.lose_node((0, -100))
    job = town.job(tmp_path)
    ends = [way.points[[0, -1], 0].round().tolist() for way in read_town(job).ways]
    assert ends == [[-200, -20], [20, 200]]
    assert counts(job) == {"osm.broken": 1}


def test_the_town_is_found_among_strays_100_km_away(town, tmp_path):
    town.bounds = None
    town.node((100_000, 0), natural="tree")
    town.road((100_000, 500), (100_100, 500))
    town.road((0, -100), (0, 100_000), highway="motorway")
    town_map = read_town(town.job(tmp_path, centre=None, radius_m=None))
    assert size_m(town_map).max() < 600
    assert [way.name for way in town_map.ways] == ["High Street", ""]
    assert town_map.ways[0].points[-1, 0] - town_map.ways[0].points[0, 0] == pytest.approx(400, abs=0.1)


def test_a_long_way_out_of_a_town_with_no_bounds_is_cut(tmp_path):
    town = OsmMap()
    for step in range(40):
        town.road((step * 10, 0), (step * 10, 100))
    town.road(*[(x, 0) for x in range(0, 30_000, 100)])
    assert size_m(read_town(town.job(tmp_path, centre=None, radius_m=None))).max() < 600


def test_a_map_with_only_footpaths_says_that_it_has_no_roads(tmp_path):
    town = OsmMap()
    town.road((0, 0), (100, 0), highway="footway")
    town.area(*square(0, 50, 20), highway="service", area="yes")
    with pytest.raises(UserError, match="has no roads"):
        read_town(town.job(tmp_path))


def test_a_road_that_leaves_the_crop_and_returns_is_two_roads(town, tmp_path):
    town.road((-50, 0), (-50, 190), (50, 190), (50, 0))
    first, second = read_town(town.job(tmp_path, radius_m=100)).ways
    assert first.points == pytest.approx(np.array([(-50, 0), (-50, 85)]), abs=0.05)
    assert not set(first.nodes) & set(second.nodes)


def test_two_nodes_on_one_spot_still_join_their_roads(town, tmp_path):
    town.road((0, -100), (0, -99.99), (0, 0))
    town.road((0, -99.99), (50, 0))
    high_street, north, east = read_town(town.job(tmp_path)).ways
    assert north.nodes[0] == east.nodes[0] in high_street.nodes and len(north.nodes) == 2


def test_what_is_skipped_is_counted(town, tmp_path):
    town.road((0, -100), (0, -85), highway="service", service="driveway")
    town.road((20, -100), (20, 0), highway="service", service="driveway", name="School drive")
    town.road((40, -100), (40, 0), highway="service", service="parking_aisle", layer=-1)
    town.area(*square(90, 0, 10), building="yes", location="underground")
    job = town.job(tmp_path)
    town_map = read_town(job)
    assert [way.name for way in town_map.ways] == ["High Street", "School drive"] and len(
        town_map.buildings
    ) == 1
    assert counts(job) == {"osm.driveways": 1, "osm.indoors": 1, "osm.underground": 1}


def test_a_building_in_several_ways_keeps_its_courtyard(town, tmp_path):
    a, b, c, d = square(0, 0, 30)
    town.multipolygon(
        [town.way(a, b, c), town.way(a, d, c)], [town.area(*square(0, 0, 10))], building="school"
    )
    school = read_town(town.job(tmp_path)).buildings[0]
    assert school.kind == "school" and school.shape.area == pytest.approx(3600 - 400, rel=0.01)


@pytest.mark.parametrize("reach_m", [400, 200], ids=["crossing the edge", "stopping short of it"])
def test_the_sea_is_on_the_right_of_the_coast_and_islands_stay_dry(town, tmp_path, reach_m):
    town.way((reach_m, 0), (0, 0), natural="coastline")
    town.way((0, 0), (-reach_m, 0), natural="coastline")
    town.area(*square(0, 100, 20), natural="coastline")
    sea = water(read_town(town.job(tmp_path)))
    assert shapely.contains_xy(sea, [(100, 100), (0, 100), (100, -50)]).tolist() == [True, False, False]


def test_a_coast_drawn_backwards_does_not_flood_the_town(town, tmp_path):
    town.way((-400, 0), (400, 0), natural="coastline")
    assert water(read_town(town.job(tmp_path))).is_empty


def test_a_river_that_the_export_cut_is_water_between_its_banks(town, tmp_path):
    banks = [town.way((-400, 0), (400, 0)), town.way((-400, 60), (400, 60))]
    town.multipolygon([*banks, 998, 999], [town.area(*square(0, 30, 10))], natural="water")
    assert water(read_town(town.job(tmp_path))).area == pytest.approx(500 * 60 - 400, rel=0.01)


def test_a_cut_wood_that_wraps_round_the_town_stays_outside_it(town, tmp_path):
    edge = town.way((-400, -400), (-230, 0), (230, 0), (400, -400))
    town.multipolygon([edge, 999], landuse="forest")
    (wood,) = read_town(town.job(tmp_path)).patches
    assert shapely.contains_xy(wood.shape, [(0, 100), (0, -100)]).tolist() == [True, False]


def test_a_river_mapped_as_a_line_is_water_except_in_a_culvert(town, tmp_path):
    town.way((-400, 0), (400, 0), waterway="river", width="20 m")
    town.way((-400, 90), (400, 90), waterway="stream", tunnel="culvert")
    assert water(read_town(town.job(tmp_path))).area == pytest.approx(500 * 20, rel=0.01)


def test_the_ground_trees_paths_and_crossings_are_read(town, tmp_path):
    covers = {
        "leisure=park": "park",
        "landuse=forest": "wood",
        "leisure=pitch": "pitch",
        "amenity=parking": "parking",
    }
    for index, tag in enumerate(covers):
        town.area(*square(index * 40, 0, 10), **dict([tag.split("=")]))
    town.area(*square(-50, 0, 10), highway="pedestrian", area="yes")
    town.way((0, 50), (80, 50), natural="tree_row")
    town.way((0, 60), (80, 60), highway="footway")
    town.way((0, -95), (80, -95), highway="footway", footway="sidewalk")
    zebra = town.node((20, -100), highway="crossing")
    town.node((40, -100), highway="crossing", crossing="unmarked")
    town_map = read_town(town.job(tmp_path))
    assert [patch.cover for patch in town_map.patches] == [*covers.values(), "square"]
    assert (len(town_map.trees), len(town_map.paths), town_map.crossings) == (11, 1, {zebra})


SCRIBBLE = st.lists(st.tuples(*[st.integers(-4, 4).map(lambda step: step * 60)] * 2), min_size=1, max_size=7)
MEANINGS = ["building=yes", "natural=water", "natural=coastline", "waterway=river", "highway=primary"]
MEANINGS += ["natural=tree_row", "highway=path", "leisure=park"]


@settings(max_examples=120)
@given(st.lists(st.tuples(SCRIBBLE, st.sampled_from(MEANINGS), st.booleans(), st.booleans()), max_size=5))
def test_any_scribble_gives_valid_shapes_within_the_bounds(tmp_path_factory, scribbles):
    town = OsmMap()
    town.road((-200, -7), (200, -7))
    for points, tag, closed, related in scribbles:
        tags = dict([tag.split("=")])
        way = (town.area if closed else town.way)(*points, **({} if related else tags))
        if related:
            town.multipolygon([way, way - 1], [way - 2], **tags)
    town_map = read_town(town.job(tmp_path_factory.getbasetemp(), radius_m=170))
    frame = shapely.box(*town_map.bounds).buffer(0.01)
    assert all(
        item.shape.is_valid and frame.contains(item.shape) for item in town_map.buildings + town_map.patches
    )
    for line in [way.points for way in town_map.ways] + town_map.paths:
        assert frame.contains(shapely.LineString(line)) and np.diff(line, axis=0).any(axis=1).all()


def test_buildings_in_a_schools_grounds_take_its_name(tmp_path):
    town = OsmMap()
    town.road((0, 0), (200, 0))
    town.area(*square(50, 50, 30), amenity="school", name="Colegio Cervantes")
    town.area(*square(50, 50, 10), building="yes")
    town.area(*square(150, 50, 10), building="yes")
    town_map = read_town(town.job(tmp_path))
    assert [(one.kind, one.name) for one in town_map.buildings] == [
        ("school", "Colegio Cervantes"),
        ("yes", ""),
    ]
