"""The one way in which bytes become text, text becomes cells, and cells become numbers."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_plumbing.decoding import decode, encodings_to_try
from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.tables import cells_of, filled_lines, separator_of

NAMES = ["Peñón", "año", "Ñu", "ÑANDÚ", "Íñigo", "Cigüeña", "¡Olé!", "¿Qué tal?", "1º B", "“Rayo”", "sí"]
FILES = ['name = "{}"', "# {}\nversion = 1\n", 'say("{}")\n', "{}\nx;y\n0;0\n100,5;0\n100;80\n"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_short_spanish_file_keeps_its_text(encoding, ending):
    texts = [file.format(name) for file in FILES for name in NAMES]
    assert [decode(text.replace("\n", ending).encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize(
    "name", ["Москва", "学校", "辟哄鳞播" * 12, "Αθήνα", "Łódź", "50 €", "Rayo \N{RACING CAR}"]
)
def test_any_script_survives_in_unicode(encoding, name):
    text = f'version = 1\nname = "{name}"\nmass_kg = 1200\n'
    assert decode(text.encode(encoding)) == text


def test_a_byte_that_windows_does_not_use_spoils_only_its_own_letter():
    rows = "x,y\n" + "".join(f"{n}.5,{n * n}\n" for n in range(20))
    assert decode(f"Nürburgring\n{rows}".encode("cp850")) == f"N\x81rburgring\n{rows}"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", b"{\\rtf1 gears = 2}"])
def test_what_is_not_plain_text_is_none(data):
    assert decode(data) is None


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE]), st.binary())
def test_any_bytes_become_plain_text_or_none(mark, data):
    assert not {*b"\r\0"} & {*(decode(mark + data) or "").encode()}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_program_is_still_told_which_encodings_to_try(encoding):
    expected = ("utf-8", "cp1252") if encoding == "cp1252" else (encoding,)
    assert encodings_to_try('name = "Peñón"'.encode(encoding), "utf-8", "cp1252") == expected


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"), st.sampled_from("-\u2212"))
def test_a_number_comes_back_with_either_decimal_mark(value, mark, minus):
    assert parse_number(f" {value!r} ".replace(".", mark).replace("-", minus)) == value


@pytest.mark.parametrize("text", ["", "nan", "-inf", "1e999", "1_0", "1.200,5", "1,2,3", "5 m", "0x10"])
def test_what_is_not_one_finite_number_is_none(text):
    assert parse_number(text) is None


@given(
    st.lists(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3), min_size=2, max_size=5),
    st.sampled_from([",.", ";,", ";.", "\t,", "|,", " ."]),
    st.sampled_from(["", "Lap 1, wet; 2024\n\n"]),
)
def test_a_table_is_split_at_its_own_separator(rows, marks, title):
    text = "\n".join(",".join(map(repr, row)) for row in rows).translate(str.maketrans(",.", marks))
    lines = list(filled_lines(title + text).values())
    separator = separator_of(lines)
    assert [[*map(parse_number, cells_of(line, separator))] for line in lines[bool(title) :]] == rows
