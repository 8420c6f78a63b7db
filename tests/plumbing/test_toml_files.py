from pathlib import Path
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Meta, Struct

from anywheel_plumbing.toml_files import load_toml
from anywheel_protocol import UserError


class Wheel(Struct):
    radius_m: Annotated[float, Meta(gt=0)]
    place: tuple[float, float] = (0.0, 0.0)


class Cart(Struct):
    name: str = ""
    drive: Literal["front", "rear"] = "front"
    gears: Annotated[int, Meta(ge=1, le=9)] = 1
    mass_kg: float | None = None
    open_top: bool = False
    wheels: list[Wheel] = []


TEXT = 'name = "Piñón"\ndrive = "rear"\n[[wheels]]\nradius_m = 0.3\n'
CART = Cart(name="Piñón", drive="rear", wheels=[Wheel(0.3)])


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("toml") / "cart.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_editors_encoding_reads_the_same(path: Path, encoding: str, ending: str) -> None:
    path.write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert load_toml(path, Cart) == CART


def test_letter_case_and_quoted_numbers_are_forgiven(path: Path) -> None:
    path.write_text(
        'NAME = "Piñón"\nDrive = "REAR"\nopen-top = "No"\n[[Wheels]]\nRadius_M = "0,3"\n', "utf-8"
    )
    assert load_toml(path, Cart) == CART


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mass_kg = nan", "mass_kg is nan, but must be a number"),
        ("mass_kg = -inf", "must be a number"),
        ("mass_kg = true", "must be a number"),
        ("\nmass_kg = 0,5", "line 2 is not valid TOML: `mass_kg = 0,5`. Write numbers with a decimal point"),
        ('mass_kg = "1,200"', "ambiguous. Write 1200 or 1.200"),
        ("mass_kg = 90 kg", "no unit"),
        ("open_top = True", "in lower case"),
        ("drive = rear", "Put words in quotes"),
        ("drive = \u201crear\u201d", "straight quotes"),
        ('drive = "all"', "must be one of 'front', 'rear'"),
        ("gears = 2.5", "a whole number from 1 to 9"),
        ("gears = 2\nGears = 3", "gears is given twice"),
        ("[[wheels]]\nradius = 1", "wheels[0].radius is not a known key. Did you mean wheels[0].radius_m?"),
        ("[[wheels]]\nradius_m = 0", "must be a number that is above 0"),
        ("[[wheels]]", "wheels[0].radius_m is missing"),
        ("[[wheels]]\nradius_m = 1\nplace = [0,5, 1]", "a list of 2 values"),
        ("{\\rtf1 gears = 2}", "not a plain text file"),
    ],
)
def test_a_fault_names_the_file_the_place_and_the_cure(path: Path, text: str, words: str) -> None:
    path.write_text(text, "utf-8")
    with pytest.raises(UserError) as caught:
        load_toml(path, Cart)
    assert str(caught.value).startswith(str(path)) and words in str(caught.value)


keys = st.sampled_from(["name", "drive", "gears", "mass_kg", "open_top", "wheels", "wheels.place"])
values = st.sampled_from(
    ["1", "1e999", '"1e999"', "9" * 400, "[]", "[[1]]", "{a=1}", "2020-01-01", '"\\u001b"']
)


@given(st.binary() | st.builds("{} = {}".format, keys, values | st.text()).map(str.encode))
def test_any_file_gives_a_value_or_a_harmless_message(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    try:
        assert isinstance(load_toml(path, Cart), Cart)
    except UserError as error:
        assert "\x1b" not in str(error) and "\n" not in str(error)
