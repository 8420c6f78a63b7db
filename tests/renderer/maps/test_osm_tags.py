"""What tags make of roads and buildings."""

import re

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from anywheel_renderer.world.maps.town.osm import area_tags, road_tags, values

POINTS = np.array([(0.0, 0.0), (50.0, 0.0)])


def parsed(tags):
    return dict(tag.split("=") for tag in tags.split("|"))


def road(tags):
    return road_tags.road({"highway": "residential", **tags}, [1, 2], POINTS)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("oneway=no", {"lanes_forward": 1, "lanes_back": 1, "width_m": 6, "marked": True, "limit_kmh": 30}),
        ("oneway=yes|lanes=3", {"lanes_forward": 3, "lanes_back": 0, "nodes": [1, 2]}),
        ("oneway=-1", {"lanes_back": 0, "nodes": [2, 1]}),
        ("junction=roundabout", {"lanes_back": 0, "roundabout": True}),
        ("highway=motorway", {"lanes_forward": 2, "lanes_back": 0, "rank": 0}),
        ("highway=motorway_link|oneway=no", {"lanes_back": 1, "limit_kmh": 60}),
        ("lanes=3|lanes:backward=2", {"lanes_forward": 1, "lanes_back": 2}),
        ("lanes:forward=3|lanes:backward=2", {"lanes_forward": 3, "lanes_back": 2}),
        ("lanes=1", {"lanes_forward": 1, "lanes_back": 1, "marked": False}),
        ("lanes=4|width=3", {"width_m": pytest.approx(10.8)}),
        ("width=7,5 m", {"width_m": 7.5}),
        ("maxspeed=30 mph", {"limit_kmh": pytest.approx(48.28, abs=0.01)}),
        ("maxspeed=de:urban", {"limit_kmh": 50}),
        ("maxspeed=signals", {"limit_kmh": 30}),
        ("lanes=3|lanes:both_ways=1", {"lanes_forward": 1, "lanes_back": 1, "lanes": 3, "width_m": 9}),
        ("lanes=5|turn:lanes:both_ways=left", {"lanes_forward": 2, "lanes_back": 2, "lanes_middle": 1}),
        ("lanes=3|lanes:forward=1|lanes:backward=1", {"lanes_middle": 1, "lanes": 3}),
        ("lanes=4|lanes:forward=2|lanes:both_ways=1", {"lanes_back": 1, "lanes": 4}),
        ("lanes:both_ways=1", {"lanes": 3}),
        ("centre_turn_lane=yes", {"lanes": 3}),
        ("lanes=1|lanes:both_ways=1", {"lanes_middle": 0, "marked": False}),
        ("lanes=3", {"lanes_forward": 2, "lanes_back": 1, "lanes_middle": 0}),
        ("oneway=-1|lanes:backward=2", {"lanes_forward": 2, "lanes_back": 0}),
        ("bridge=viaduct", {"structure": "bridge", "layer": 1}),
        ("bridge=no", {"structure": "ground", "layer": 0}),
        ("tunnel=yes|layer=-2", {"structure": "tunnel", "layer": -2}),
        ("tunnel=building_passage", {"structure": "passage", "layer": 0}),
        ("covered=yes", {"structure": "passage"}),
        ("name=Ta\u0308htitorni\nkatu\x1b[2J", {"name": "Tähtitorni katu?[2J"}),
        ("ref=A 61", {"name": "A 61"}),
    ],
)
def test_a_road_follows_its_tags(tags, expected):
    way = road(parsed(tags))
    assert {key: getattr(way, key) for key in expected} == expected


MPH = 1.609344


@pytest.mark.parametrize(
    ("tags", "kmh"),
    [
        ("maxspeed=ru:urban", 60),
        ("maxspeed=de:rural", 100),
        ("maxspeed=fr:rural", 80),
        ("maxspeed=es:motorway", 120),
        ("maxspeed=be-vlg:rural", 70),
        ("maxspeed=be-wal:motorway", 120),
        ("maxspeed=be-bru:urban", 30),
        ("maxspeed=ar:urban:primary", 60),
        ("maxspeed=xx:rural", 90),
        ("maxspeed=gb:zone20", 20 * MPH),
        ("maxspeed=uk:zone:40", 40 * MPH),
        ("maxspeed=gb:nsl_single", 60 * MPH),
        ("maxspeed=gb:nsl_dual", 70 * MPH),
        ("maxspeed=gb:motorway", 70 * MPH),
        ("maxspeed=de:zone:20", 20),
        ("maxspeed=de:20", 20),
        ("maxspeed=none", 130),
        ("maxspeed=walk", 10),
        ("maxspeed=10 knots", 18.52),
        ("maxspeed=ru:urban;40", 60),
        ("maxspeed:backward=70", 70),
        ("maxspeed:type=gb:nsl_restricted", 30 * MPH),
        ("zone:traffic=at:rural", 100),
        ("maxspeed=signals|source:maxspeed=it:motorway", 130),
        ("maxspeed=40|source:maxspeed=ru:urban", 40),
        ("source:maxspeed=2019", 30),
    ],
)
def test_a_limit_follows_its_countrys_rule(tags, kmh):
    assert road(parsed(tags)).limit_kmh == pytest.approx(kmh)


def test_lanes_are_counted_from_their_arrows_if_no_number_is_given():
    assert road({"oneway": "yes", "turn:lanes": "left|through|right"}).lanes == 3


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("7", 7),
        ("7.5m", 7.5),
        ("650 cm", 6.5),
        ("20 ft", 6.096),
        ("12'6\"", 3.81),
        ("5;7", 5),
        ("wide", None),
    ],
)
def test_lengths_are_read_with_their_units(text, metres):
    assert values.length_m(text, 1, 60) == pytest.approx(metres)


@pytest.mark.parametrize(
    ("tags", "reason"),
    [
        ("highway=service|service=parking_aisle|layer=-1", "indoors"),
        ("highway=service|tunnel=yes", "indoors"),
        ("highway=service|level=2", "indoors"),
        ("highway=residential|indoor=yes", "indoors"),
        ("highway=residential|access=no", "closed"),
        ("highway=residential|access=no|motorcar=yes", None),
        ("highway=service|access=private", None),
        ("highway=primary|tunnel=yes|layer=-1", None),
    ],
)
def test_only_roads_that_would_spoil_the_drive_are_skipped(tags, reason):
    assert road_tags.reason_to_skip(parsed(tags)) == reason


def test_a_building_follows_its_tags():
    tags = "building=yes|amenity=school|height=12,5|building:levels=3|min_height=4 m|roof:shape=gabled"
    found = area_tags.outline(parsed(tags + "|building:colour=light_grey|roof:colour=a33"), shapely.Polygon())
    assert (found.kind, found.height_m, found.storeys, found.base_m) == ("school", 12.5, 3, 4)
    assert (found.roof, found.colour, found.roof_colour) == ("gabled", "#d3d3d3", "#aa3333")


KEYS = ["lanes", "lanes:forward", "lanes:backward", "width", "oneway", "maxspeed", "layer", "junction"]
KEYS += ["lanes:both_ways", "turn:lanes", "maxspeed:type"]
KEYS += ["name", "height", "min_height", "building:levels", "building:min_level", "building:colour"]
WORDS = st.sampled_from(["yes", "-1", "0", "1", "12", "nan", "1e9", "4 mph", "9'", "rgb(999,0,0)", "#12"])
TAGS = st.dictionaries(st.sampled_from(KEYS), WORDS | st.floats().map(str) | st.text(max_size=8))


@given(TAGS)
def test_any_tags_give_a_road_that_a_car_fits_on(tags):
    way = road(tags)
    assert 1 <= way.lanes_forward <= 6 and 0 <= way.lanes_back <= 6
    assert 4 <= way.width_m <= 60 and way.width_m / way.lanes >= 2.29
    assert 5 <= way.limit_kmh <= 160 and "\x1b" not in way.name


@given(TAGS)
def test_any_tags_give_a_building_that_can_stand(tags):
    found = area_tags.outline({"building": "yes", **tags}, shapely.Polygon())
    assert 0 <= found.base_m < (found.height_m or 1000) <= 1000
    assert re.fullmatch("#[0-9a-f]{6}", found.colour or "#000000")
