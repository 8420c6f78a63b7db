"""CSV and GPX files are read as people save them, and a bad one gets one message."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.track.csv_file import parse_csv
from anywheel_renderer.world.maps.track.gpx_file import parse_gpx

HEADING = "x,y,right,left\n"
ROWS = "0.5,-1.25,5.5,6\n100.125,0,5,6.5\n1200.5,80.75,4,4\n"
POINTS = [[0.5, -1.25, np.nan, 5.5, 6], [100.125, 0, np.nan, 5, 6.5], [1200.5, 80.75, np.nan, 4, 4]]
CSV = HEADING + ROWS
SEGMENT = '<trkseg>\n<trkpt lat="45" lon="14"><ele>7</ele></trkpt>\n<trkpt lat="45.01" lon="14"/>\n</trkseg>'
ROUTE = '<rte><name>Plan</name><rtept lat="1" lon="2"/><rtept lat="1.01" lon="2"/></rte>'


def gpx(body):
    return f'<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">\n{body}</gpx>'.encode()


def table(text):
    return parse_csv(text if isinstance(text, bytes) else text.encode()).pieces[0].points


SAVED = {
    "plain": CSV,
    "no heading": ROWS,
    "a # heading": "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + ROWS,
    "a title": "Our track, 2024\n\n" + CSV,
    "a title alone": "Our track\n" + ROWS,
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "thousands": CSV.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "tabs": CSV.replace(",", "\t"),
    "spaces": "# " + CSV.replace(",", "  "),
    "quoted": "\n".join('"' + row.replace(",", '","').replace(".", ",") + '"' for row in CSV.split()),
    "a BOM and CRLF": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": CSV.encode("utf-16"),
    "empty cells": CSV.replace("\n", ",,\n,,,,,\n"),
    "another order": "\n".join(",".join(row.split(",")[::-1]) for row in CSV.upper().split()),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(way):
    np.testing.assert_array_equal(table(SAVED[way]), POINTS)


def test_one_width_is_shared_between_the_sides_and_units_are_converted():
    assert table("X (km),Y (km),Height (ft),Width\n0,0,0,9\n1,2,100,8")[1].tolist() == [
        1000,
        2000,
        30.48,
        4,
        4,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV[:-5], "line 4 has no right width"),
        (CSV.replace("100.125", "1OO"), "line 3: the x is `1OO`"),
        (CSV.replace("100.125", "#REF!"), "line 3: the x is `#REF!`"),
        (CSV.replace("6.5", "nan"), "line 3: the left width is `nan`"),
        (CSV.replace("6.5", "-6.5"), "line 3: the left width is -6.5"),
        (CSV.replace(".", ","), "line 2 has 7 values, not 4"),
        ("name,age\nAda,36\n", "no points: line 2"),
        (HEADING + "1,2,3,4", "fewer than two points"),
        ("\n", "empty"),
        (b"PK\x03\x04\0\0", "not a CSV file"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(text, message):
    with pytest.raises(UserError, match=message):
        table(text)


@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2, *[st.floats(0, 20)] * 2), min_size=2, max_size=6),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", " ."]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_any_numbers_come_back_as_they_were_written(rows, marks, encoding, headed):
    text = HEADING * headed + "\n".join(",".join(map(repr, row)) for row in rows)
    points = table(text.translate(str.maketrans(",.", marks)).encode(encoding))
    np.testing.assert_array_equal(points[:, [0, 1, 3, 4]], rows)


@pytest.mark.parametrize(
    ("parse", "good"), [(parse_csv, CSV.encode()), (parse_gpx, gpx(f"<trk>{SEGMENT}</trk>"))]
)
@given(data=st.data())
def test_any_damage_gives_finite_points_or_a_message(parse, good, data):
    start, length = data.draw(st.integers(0, len(good))), data.draw(st.sampled_from([0, 1, 5, 999]))
    junk = data.draw(st.binary(max_size=12) | st.text('019e.,;-"<>/&\n\t#', max_size=8).map(str.encode))
    with contextlib.suppress(UserError):
        for piece in parse(good[:start] + junk + good[start + length :]).pieces:
            assert len(piece.points) > 1
            assert np.isfinite(piece.points[:, :2]).all()


def test_an_empty_track_is_skipped_and_tracks_come_before_routes():
    trace = parse_gpx(
        gpx(f"{ROUTE}<trk><name>Empty</name><trkseg/></trk><trk><name>Ride</name>{SEGMENT}</trk>")
    )
    assert ([piece.name for piece in trace.pieces], trace.empty_tracks) == (["Ride"], 1)
    np.testing.assert_array_equal(trace.pieces[0].points[:, :3], [[45, 14, 7], [45.01, 14, np.nan]])


def test_a_route_is_used_when_there_is_no_track():
    assert parse_gpx(gpx(f"<trk/>{ROUTE}")).pieces[0].name == "Plan"


@pytest.mark.parametrize(
    ("about", "credit"),
    [
        ("<author>A club</author>", "A club"),
        ("<metadata><author><name>A\n club</name></author></metadata>", "A club"),
        ('<metadata><copyright author="A club"/></metadata>', "© A club"),
        ("", ""),
    ],
)
def test_the_credit_is_the_files_copyright_or_author(about, credit):
    assert parse_gpx(gpx(about + ROUTE)).credit == credit


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_name_survives_its_encoding(encoding):
    data = gpx(ROUTE.replace("Plan", "Peñón")).decode().encode(encoding)
    assert parse_gpx(data).pieces[0].name == "Peñón"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gpx(f"<trk>{SEGMENT}</trk>")[:-30], "line 5: the file is cut short"),
        (gpx(f"<trk>{SEGMENT}</trk>").replace(b"45.01", b"95"), 'line 5: a point has lat="95"'),
        (gpx('<wpt lat="1" lon="2"/>'), "no track or route"),
        (b"<html></html>", "this is <html>, not <gpx>"),
        (b'<!DOCTYPE gpx [<!ENTITY a "b">]><gpx/>', "entity"),
        (CSV.encode(), "line 1 is not GPX"),
    ],
)
def test_a_bad_gpx_file_is_refused_with_its_line(data, message):
    with pytest.raises(UserError, match=message):
        parse_gpx(data)
