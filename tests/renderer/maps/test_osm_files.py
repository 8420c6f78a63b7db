"""OpenStreetMap files as they are really saved, damaged ones, and ones that are too large."""

import bz2
import gzip
import re
import shlex
import tempfile

import numpy as np
import osmium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol.drive_spec import parse_centre
from anywheel_protocol.errors import UserError
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.projection import Projection
from anywheel_renderer.world.maps.town.osm import limits
from anywheel_renderer.world.maps.town.reading import read_town
from tests.rigs.osm import ORIGIN, OsmMap, square


def village():
    town = OsmMap()
    town.road((-200, 0), (0, 0), (200, 0), name="Calle de Muñoz")
    town.road((0, 0), (0, 150), oneway="yes")
    town.multipolygon([town.area(*square(50, 50, 20))], [town.area(*square(50, 50, 5))], building="school")
    town.node((-20, 20), natural="tree")
    return town


def facts(town_map):
    ways = sorted((way.name, way.lanes_back, way.points.round(1).tolist()) for way in town_map.ways)
    junctions = len({node for way in town_map.ways for node in way.nodes})
    return (
        ways,
        junctions,
        [round(building.shape.area) for building in town_map.buildings],
        len(town_map.trees),
    )


def read(folder, content, name="map.osm", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_town(Job(folder / name, **options))


def as_pbf(town, folder):
    with osmium.SimpleWriter(folder / "made.pbf", overwrite=True) as writer:
        for item in osmium.FileProcessor(town.write(folder / "made.osm")):
            writer.add(item)
    return (folder / "made.pbf").read_bytes()


def ways_first(text):
    lines = text.splitlines()
    return "\n".join([*lines[:2], *lines[-2:1:-1], lines[-1]])


def with_geometry(text, keep_ids=True):
    """As Overpass's `out geom` has it: only the tagged elements, with their points inside them."""
    places = dict(re.findall(r'<node id="(\d+)" (lat="\S+" lon="\S+?")>', text))
    rings = dict(re.findall(r'<way id="(\d+)">((?:<nd ref="\d+"/>)+)</way>', text))
    text = re.sub(r'<node [^>]*></node>|<way id="\d+">(<nd ref="\d+"/>)+</way>', "", text)
    text = re.sub(
        r'(<member type="way" ref="(\d+)" role="\w+")/>',
        lambda member: f"{member[1]}>{rings[member[2]].replace('ref=', 'at=')}</member>",
        text,
    )
    if keep_ids:
        text = re.sub(r'<nd ref="(\d+)"', lambda nd: f"{nd[0]} {places[nd[1]]}", text)
    text = re.sub(r'<nd (?:at|ref)="(\d+)"/>', lambda nd: f"<nd {places[nd[1]]}/>", text)
    return re.sub(r'<way id="\d+">', r'\g<0><bounds minlat="1" minlon="1" maxlat="2" maxlon="2"/>', text)


def as_josm(text):
    deleted = "<way id='7' action='delete'><nd ref='-1'/><nd ref='-4'/><tag k='highway' v='primary'/></way>"
    return re.sub(r' (id|ref)="', r' \1="-', ways_first(text)).replace("</osm>", deleted + "</osm>")


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-be"),
    "ANSI": lambda text: text.encode("cp1252"),
    "a blank first line": lambda text: "\n" + text,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "Overpass, ways first": ways_first,
    "Overpass, out geom": with_geometry,
    "Overpass, out tags geom": lambda text: with_geometry(text, keep_ids=False),
    "Overpass, a way twice": lambda text: text.replace("</osm>", '<way id="1"><nd ref="1"/></way></osm>'),
    "JOSM": as_josm,
}


@pytest.mark.parametrize("saved", SAVED)
def test_every_dialect_gives_the_same_town(tmp_path, saved):
    text = village().xml()
    expected = facts(read(tmp_path, text))
    assert expected[1:] == (4, [pytest.approx(1500, abs=2)], 1)
    assert facts(read(tmp_path, SAVED[saved](text), "interpreter")) == expected


@pytest.mark.parametrize("name", ["map (1).osm", "export", "Málaga 学校.osm.pbf"])
def test_a_pbf_is_known_by_its_content_under_any_name(tmp_path, name):
    assert facts(read(tmp_path, as_pbf(village(), tmp_path), name)) == facts(read(tmp_path, village().xml()))


def test_a_pbf_is_read_when_even_the_temporary_folder_has_accents(tmp_path, monkeypatch):
    home = tmp_path / "José"
    home.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    assert len(read(home, as_pbf(village(), tmp_path)).ways) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('{"version": 0.6, "elements": []}', r"is JSON.*\[out:xml\]"),
        ("<!DOCTYPE html><html></html>", "a web page"),
        ("You requested too many nodes (limit is 50000).", "smaller area"),
        (b"PK\x03\x04", "zip archive"),
        (b"\x89PNG\r\n", "not an OpenStreetMap file"),
        ("<osm><remark> runtime error: Query timed out </remark></osm>", "did not finish.*timed out"),
        ('<osm>\n<node id="1" lat="north" lon="2"/></osm>', "wrong value on line 2"),
        ('<osm><node id="1" lat="1" lon="2"/></osm>', "has no roads"),
        ('<osm><way id="1"><nd ref="1"/><tag k="highway" v="primary"/></way></osm>', "not their points"),
    ],
)
def test_a_wrong_file_gets_a_message_that_names_the_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


def test_a_file_that_is_not_there_is_named(tmp_path):
    with pytest.raises(UserError, match=r"Cannot read gone\.osm"):
        read_town(Job(tmp_path / "gone.osm"))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("samples"), village().xml().encode()
    return folder, [text, gzip.compress(text, mtime=0), bz2.compress(text), as_pbf(village(), folder)]


@pytest.mark.parametrize("index", range(4))
def test_a_cut_file_says_so(samples, index):
    folder, contents = samples
    with pytest.raises(UserError, match="cut short or damaged"):
        read(folder, contents[index][:-30])


@settings(max_examples=200)
@given(st.integers(0, 3), st.integers(0, 10_000), st.integers(0, 3), st.binary(max_size=3) | st.just(b"9"))
def test_damaged_bytes_give_a_town_or_one_message(samples, index, at, lost, added):
    folder, contents = samples
    at %= len(contents[index])
    try:
        town_map = read(folder, contents[index][:at] + added + contents[index][at + lost :])
    except UserError as error:
        assert str(error).isprintable() and "map.osm" in str(error)
    else:
        assert all(np.isfinite(way.points).all() for way in town_map.ways)


def test_a_thousandth_of_a_degree_of_longitude_is_88_metres_at_37_north(tmp_path):
    town_map = read(
        tmp_path,
        '<osm><node id="1" lat="37.6" lon="-122.4"/><node id="2" lat="37.6" lon="-122.399"/>'
        '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way></osm>',
    )
    assert np.diff(town_map.ways[0].points, axis=0)[0] == pytest.approx((88.3, 0), rel=0.005, abs=0.01)


def test_the_projection_is_right_across_the_date_line():
    assert Projection(0, 179.9995).to_metres(np.array([0, -179.9995])) == pytest.approx((111.3, 0), abs=0.1)


def offered(error):
    _, centre, _, radius = shlex.split(str(error.value).rpartition(": ")[2])
    return {"centre": tuple(map(float, centre.split(","))), "radius_m": float(radius)}


def grid(half_m, step_m):
    town, stops = OsmMap(), range(-half_m, half_m + 1, step_m)
    for stop in stops:
        town.road(*[(stop, other) for other in stops])
        town.road(*[(other, stop) for other in stops])
    return town


def sprawl():
    """Seven kilometres of country roads, with a village in the north-east and a winding lane in the west."""
    town, stops = grid(3500, 500), range(-300, 301, 100)
    for stop in stops:
        town.road(*[(2250 + stop, 1750 + other) for other in stops], name="Village")
        town.road(*[(2250 + other, 1750 + stop) for other in stops], name="Village")
    town.road(*[(-2300 + step, step % 2) for step in range(300)])
    return town


@pytest.mark.parametrize("limit", ["area", "nodes in xml", "nodes in pbf", "nodes after ways"])
def test_too_large_a_town_is_cropped_to_its_densest_streets_and_says_how(tmp_path, monkeypatch, limit):
    content = as_pbf(sprawl(), tmp_path) if "pbf" in limit else sprawl().xml().encode()
    (path := tmp_path / "map.osm").write_bytes(
        ways_first(content.decode()).encode() if "after" in limit else content
    )
    if limit != "area":
        monkeypatch.setattr(limits, "MAX_NODES", 400)
    town_map = read_town(job := Job(path))
    assert sum(way.name == "Village" for way in town_map.ways) == 14
    (note,) = job.notes
    assert (note.phrase, note.values["width"], note.values["height"]) == ("osm.densest", 1600, 1600)
    _, centre, _, radius = shlex.split(note.values["option"])
    assert facts(read_town(Job(path, parse_centre(centre), float(radius)))) == facts(town_map)


def test_one_long_road_with_few_points_is_cropped_on_the_road(tmp_path):
    town = OsmMap((-9000, -100, 9000, 100))
    town.road(*[(east, 0) for east in range(-8000, 8001, 2000)])
    (way,) = read(tmp_path, town.xml()).ways
    assert np.ptp(way.points[:, 0]) > 1000


def test_a_file_with_too_many_points_to_search_is_refused_with_a_crop_that_works(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_NODES", 200)
    monkeypatch.setattr(limits, "MAX_SEARCHED_NODES", 210)
    with pytest.raises(UserError, match="more than the limit of 210 points") as error:
        read(tmp_path, grid(3500, 500).xml())
    assert read(tmp_path, grid(3500, 500).xml(), **offered(error)).ways


@pytest.mark.parametrize("kind", ["xml", "pbf"])
def test_too_large_a_file_is_refused_with_a_crop_that_works(tmp_path, monkeypatch, kind):
    content = village().xml() if kind == "xml" else as_pbf(village(), tmp_path)
    monkeypatch.setitem(limits.MAX_FILE_MB, kind, 0)
    with pytest.raises(UserError, match="the limit is 0 MB") as error:
        read(tmp_path, content)
    assert len(read(tmp_path, content, **offered(error)).ways) == 2


@pytest.mark.parametrize("kind", ["xml", "pbf"])
def test_a_crop_holds_only_a_part_of_a_large_file_and_gives_the_same_town(tmp_path, monkeypatch, kind):
    town = grid(2000, 200)
    shore = [town.way((30, 30), (90, 30), (90, 1500)), town.way((90, 1500), (30, 1500), (30, 1400))]
    town.multipolygon([*shore, town.way((30, 1400), (30, 30))], natural="water")
    content = ways_first(town.xml()) if kind == "xml" else as_pbf(town, tmp_path)
    whole = read(tmp_path, content, centre=ORIGIN, radius_m=150)
    monkeypatch.setattr(limits, "MAX_NODES", 300)
    assert len(town.nodes) > limits.MAX_NODES
    job = Job(tmp_path / "map.osm", ORIGIN, 150)
    part = read_town(job)
    assert facts(part) == facts(whole)
    assert part.patches[0].shape.area == pytest.approx(60 * 120, rel=0.01)
    assert [note.phrase for note in job.notes] == ["osm.cropped"]


def test_a_centre_given_longitude_first_is_answered_with_one_that_works(tmp_path):
    with pytest.raises(UserError, match="latitude first") as error:
        read(tmp_path, village().xml(), centre=ORIGIN[::-1])
    assert read(tmp_path, village().xml(), **offered(error)).ways


@pytest.mark.parametrize("radius_m", [0, -5, 3001, float("nan")])
def test_a_radius_out_of_range_is_refused(tmp_path, radius_m):
    with pytest.raises(UserError, match="from 50 to 3000"):
        read(tmp_path, village().xml(), radius_m=radius_m)
