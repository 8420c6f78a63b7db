"""Files modelled on public bug reports, and others with the same kinds of fault."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.formats import format_of
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.maps.track import gpx, race_track
from anywheel_renderer.world.maps.track.csv_file import parse_csv
from anywheel_renderer.world.maps.track.glitches import impossible_heights, without_strays
from anywheel_renderer.world.maps.track.gpx_file import parse_gpx
from tests.rigs.osm import OsmMap

REPORTS = Path(__file__).parents[2] / "data/reports"
LAP = (REPORTS / "gpx_bare_ampersand.gpx").read_text("utf-8")
RING = parse_gpx(LAP.encode()).pieces[0].points


def planned(path):
    job = Job(path)
    layout = gpx.plan(job)[0] if format_of(path) == "gpx" else race_track.plan(job)
    return layout.road, {note.phrase: note.values for note in job.notes}


@pytest.mark.parametrize(
    ("name", "length_m", "said"),
    [
        ("gpx_one_wild_fix.gpx", 1533, {"course.strays": {"count": 1}}),
        ("gpx_empty_lat_lon.gpx", 1533, {"course.no_fix": {"count": 2}}),
        ("gpx_bare_ampersand.gpx", 1533, {}),
        ("strava_activity.tcx.gz", 1531, {"course.level": {}}),
        ("track_y_up_xyz.csv", 1531, {"course.heights": {"name": "y"}}),
    ],
)
def test_a_reported_file_gives_its_lap_and_says_what_was_done(name, length_m, said):
    road, notes = planned(REPORTS / name)
    assert road.closed and road.length == pytest.approx(length_m, abs=1)
    assert notes == {"course.lap": {"metres": length_m}, **said}


def test_zero_heights_at_the_start_make_no_hill():
    road, notes = planned(REPORTS / "gpx_zero_height_at_start.gpx")
    assert np.ptp(road.points[:, 2]) < 0.1 and notes["course.bad_heights"] == {"count": 5}


def wrong_heights(heights, step_m=15.0):
    points = np.column_stack([np.arange(len(heights)) * step_m, np.zeros(len(heights)), heights])
    return np.flatnonzero(impossible_heights(points)).tolist()


@given(st.integers(0, 90), st.integers(1, 10), st.sampled_from([0, -1, 120, 9999, 65535, -32768, -9999]))
def test_a_run_of_false_heights_is_found_anywhere(first, count, false):
    heights = 850 + np.arange(100.0)
    heights[first : first + count] = false
    assert wrong_heights(heights) == list(range(first, first + count))


def test_zeros_are_false_even_near_the_sea_and_when_they_are_most_of_the_file():
    assert wrong_heights([0] * 80 + [18, 19] * 10) == list(range(80))


@pytest.mark.parametrize(
    "heights",
    [[0] * 50, [0] * 20 + [*range(30)], range(-20, 30), range(0, 250, 5), [*range(40), *range(140, 180)]],
    ids=["level", "up from a beach", "through sea level", "a steep path", "a barometer set again"],
)
def test_true_heights_are_kept(heights):
    assert wrong_heights(list(heights)) == []


@given(
    st.integers(0, len(RING)),
    st.lists(st.sampled_from([(0.01, 0), (0, -0.02), (-23.6, 0), (-94.4, -180)]), min_size=1, max_size=3),
    st.sampled_from([1, 2, 6]),
)
def test_stray_fixes_are_dropped_anywhere(at, offsets, repeats):
    strays = np.repeat([RING[0] + (*offset, 0, 0, 0) for offset in offsets], repeats, axis=0)
    np.testing.assert_array_equal(without_strays(np.insert(RING, at, strays, axis=0)), RING)


def test_a_fix_that_is_only_a_hundred_metres_off_is_dropped():
    points = RING.copy()
    points[25, 0] += 0.001
    np.testing.assert_array_equal(without_strays(points), np.delete(RING, 25, axis=0))


def test_a_planned_route_keeps_its_long_straights_and_a_recording_its_tunnel():
    bend = np.column_stack([np.arange(12), np.arange(12) ** 2 / 20]) * 1e-4
    route = (
        np.vstack(
            [[(-0.01, 0)], bend, np.add(bend, (0.01, 0.002)), np.add(bend, (0.02, 0.01)), [(0.03, 0.02)]]
        )
        + 45
    )
    for line in (route, np.delete(RING, range(40, 55), axis=0), np.delete(RING, range(12, 22), axis=0)):
        np.testing.assert_array_equal(without_strays(line), line)


def test_two_straights_and_a_hairpin_are_no_stray():
    turn = np.linspace(0, np.pi, 6)
    hairpin = np.column_stack([-0.0003 * np.cos(turn), 0.0004 * np.sin(turn) + 0.006]) + RING[0, :2]
    line = np.vstack([RING[50:98, :2], hairpin, RING[3:40, :2]])
    np.testing.assert_array_equal(without_strays(line), line)


def test_a_devices_own_fields_do_not_disturb_the_track():
    fields = (
        "<course>90</course><extensions><locus:activity>car</locus:activity><x:ele>1</x:ele></extensions>"
    )
    trace = parse_gpx(LAP.replace("</trkpt>", f"{fields}</trkpt>").encode())
    assert trace.empty_tracks == 0
    np.testing.assert_array_equal([piece.points for piece in trace.pieces], [RING])


def test_a_tcx_course_has_its_name_and_heights_and_skips_a_pause():
    point = (
        "<Trackpoint><Position><LatitudeDegrees>{}</LatitudeDegrees><LongitudeDegrees>2</LongitudeDegrees>"
        "</Position><AltitudeMeters>7</AltitudeMeters></Trackpoint>"
    )
    course = f"<Name>Hill</Name><Track>{point.format(1)}<Trackpoint/>{point.format(1.01)}</Track>"
    root = "TrainingCenterDatabase"
    (piece,) = parse_gpx(f"<{root}><Courses><Course>{course}</Course></Courses></{root}>".encode()).pieces
    assert (piece.name, piece.points[:, :3].tolist()) == ("Hill", [[1, 2, 7], [1.01, 2, 7]])


@pytest.mark.parametrize("place", ["", 'lat="NaN" lon="NaN"', 'lat="180.0" lon="180.0"', 'lat="0" lon="0"'])
def test_a_point_with_no_position_is_skipped_and_counted(place):
    trace = parse_gpx(LAP.replace("</trkseg>", f"<trkpt {place}/></trkseg>").encode())
    assert (len(trace.pieces[0].points), trace.lost_points) == (len(RING), 1)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Lake & back", "Lake & back"),
        ("R&D; a &amp; b &lt; c &#233;", "R&D; a & b < c é"),
        ("Caf&eacute;&nbsp;Sol", "Café Sol"),
        ("<![CDATA[Lake & <b>back]]>", "Lake & <b>back"),
        ("Lake\x0b&#2;back", "Lake back"),
        ('<link href="http://example.org/?a=1&b=2"/>Lake', "Lake"),
    ],
)
def test_a_name_that_an_exporter_did_not_escape_is_read(written, name):
    assert parse_gpx(LAP.replace("Lake & back", written).encode()).pieces[0].name == name


@pytest.mark.parametrize(
    ("declared", "saved", "name"),
    [
        ("windows-1251", "cp1251", "Москва"),
        ("ISO-8859-2", "iso8859-2", "Plzeň"),
        ("Shift_JIS", "shift_jis", "鈴鹿サーキット"),
        ("windows-1251", "utf-8", "Москва"),
        ("ISO-8859-1", "utf-8", "Peñón"),
        ("UTF-8", "cp1252", "Peñón"),
    ],
)
def test_a_declared_code_page_is_used_unless_the_file_is_not_in_it(declared, saved, name):
    text = LAP.replace("UTF-8", declared).replace("Lake & back", name)
    assert parse_gpx(text.encode(saved)).pieces[0].name == name


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
def test_a_name_far_into_a_long_map_keeps_its_letters(tmp_path, encoding):
    town = OsmMap()
    town.road((0, 0), (200, 0), name="Muñoz & Peña")
    text = town.xml().replace("&amp;", "&").replace("<way", "<!-- Calle de Muñoz -->\n" * 50_000 + "<way")
    (tmp_path / "map.osm").write_bytes(text.encode(encoding))
    assert read_town(Job(tmp_path / "map.osm")).ways[0].name == "Muñoz & Peña"


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<gpx></gpx>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("ride.fit.gz", gzip.compress(b"\x0e\x10\x43\x08\0\0\0\0.FIT\0\0"), "a FIT file.*as GPX"),
        ("walk.kml", b'<?xml version="1.0"?>\n<kml></kml>', "a KML file.*as GPX"),
        ("walk.kmz", zipped("doc.kml"), "a KMZ file.*as GPX"),
        ("walk.geojson", b'{"type": "FeatureCollection"}', "JSON.*as GPX"),
        ("export.zip", zipped("ride.gpx"), "a zip archive. Unpack it"),
        ("track.csv", zipped("[Content_Types].xml"), "a workbook. Save it as CSV"),
        ("map.osm.xz", b"\xfd7zXZ\0\0", "an archive. Unpack it"),
        ("ride.gpx", b"<!DOCTYPE html><html>Log in</html>", "a web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_told_what_it_is_and_what_is_wanted(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=f"{name}: this file is {message}"):
        format_of(tmp_path / name)


def test_a_packed_table_is_a_track(tmp_path):
    (tmp_path / "lap.CSV.gz").write_bytes(gzip.compress((REPORTS / "track_y_up_xyz.csv").read_bytes()))
    assert planned(tmp_path / "lap.CSV.gz")[1]["course.lap"] == {"metres": 1531}


@pytest.mark.parametrize(
    ("heading", "order", "column"),
    [
        ("x,y,z", "enh", "z"),
        ("x,y,z", "ehn", "y"),
        ("PosX,PosY,PosZ", "ehn", "PosY"),
        ("position.z,position.y,position.x", "nhe", "position.y"),
        ("x,height,z", "ehn", "height"),
        ("x,y,elevation", "enh", "elevation"),
        ("x,z", "en", ""),
    ],
)
def test_the_height_is_found_whichever_axis_is_up(heading, order, column):
    angles = np.linspace(0, 6, 30)
    axes = {"e": 300 * np.cos(angles), "n": 40 * np.sin(angles), "h": 500 + 9 * np.sin(angles)}
    rows = "".join(",".join(map(str, row)) + "\n" for row in np.transpose([axes[axis] for axis in order]))
    trace = parse_csv(f"{heading}\n{rows}".encode())
    np.testing.assert_allclose(trace.pieces[0].points.T[: len(order)], list(axes.values())[: len(order)])
    assert trace.height_column == column


def test_a_straight_hill_climb_keeps_z_as_its_height():
    assert parse_csv(b"x,y,z\n0,0,0\n300,1,36\n600,0,72\n").height_column == "z"


@pytest.mark.parametrize(
    ("name", "lanes", "kmh"), [("osm_centre_turn_lane.osm", 3, 50), ("osm_maxspeed_ru_urban.osm", 2, 60)]
)
def test_a_reported_street_has_its_lanes_and_its_limit(name, lanes, kmh):
    job = Job(REPORTS / name)
    roads = plan_network(job, read_town(job))[0].roads
    assert {(road.lanes, road.limits[0][1]) for road in roads} == {(lanes, kmh)}


def test_every_kind_of_road_that_is_skipped_is_named(tmp_path):
    town = OsmMap()
    for north, kind in enumerate(["track", "track", "busway", "construction"], 1):
        town.road((0, 10 * north), (200, 10 * north), highway=kind)
    with pytest.raises(UserError, match=r"no roads that a car can use \(only track 2, busway 1"):
        read_town(town.job(tmp_path))
    town.road((0, 0), (200, 0), (200, 100))
    read_town(job := town.job(tmp_path))
    assert job.notes[-1].values == {"kinds": "track 2, busway 1, construction 1"}
