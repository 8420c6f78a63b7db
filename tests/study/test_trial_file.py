"""A trial's CSV after a spreadsheet, an editor or a failing disk has had it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_study.measures.catalogue import TASK_COLUMNS
from anywheel_study.report.trial_file import parse_trial
from tests.rigs.study_results import trial_csv

COLUMNS = TASK_COLUMNS["lane-keeping"]
TEXT = trial_csv(seconds=0.2)
LINES = TEXT.splitlines(keepends=True)


def read(data):
    drive = parse_trial(data, COLUMNS)
    return [drive[name].tolist() for name in COLUMNS], drive.events


@given(
    delimiter=st.sampled_from(",;\t"),
    point=st.sampled_from(".,"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str.lower, str.upper]),
    above=st.sampled_from([[], [["Prueba número 3"], []]]),
    order=st.sampled_from([1, -1]),
)
def test_a_file_saved_again_reads_the_same(delimiter, point, ending, encoding, quoting, case, above, order):
    rows = [[case(cell).replace(".", point) for cell in row[::order]] for row in csv.reader(LINES)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([*above, *rows, [""] * len(rows[0])])
    assert read(text.getvalue().encode(encoding)) == read(TEXT.encode())


def test_a_typographic_minus_is_a_minus():
    assert "-" in TEXT and read(TEXT.replace("-", "\N{MINUS SIGN}").encode()) == read(TEXT.encode())


@given(st.integers(0, len(TEXT)), st.integers(0, 300), st.binary(max_size=8) | st.just(b'"'))
def test_damage_anywhere_gives_numbers_or_a_message(at, length, junk):
    data = TEXT.encode()
    try:
        columns, _ = read(data[:at] + junk + data[at + length :])
    except UserError as error:
        assert str(error).isprintable()
    else:
        assert all(abs(value) < 1e9 for column in columns for value in column)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        (LINES[0], "fewer than two rows"),
        ("PK\x03\x04", "workbook"),
        (TEXT[:-60], "cut short in line 13"),
        (TEXT.replace("wheel_deg", "wheel"), "no column wheel_deg"),
        (TEXT.replace("3.50000", "#NUM!", 1), "line 2 has `#NUM!` for lane_width_m"),
        (TEXT.replace("3.50000", "nan", 1), "line 2 has `nan` for lane_width_m"),
        (TEXT.replace("3.50000", "", 1), "line 2 has nothing for lane_width_m"),
        ("".join(LINES[:2] + LINES[11:]), "from 0 to 0.16667 at line 3"),
        ("".join(LINES[:1] + LINES[:0:-1]), "sorted"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_damaged_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text.encode())
