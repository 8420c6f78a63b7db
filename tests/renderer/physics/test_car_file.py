"""Car files: what loads, what is refused, and that whatever loads can be driven."""

import math
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from anywheel_protocol.errors import UserError
from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import CarSpec, find_faults, load_car
from tests.rigs.proving import ALL_ASSISTS, NO_ASSISTS, drive, start

MANUAL = (Path(__file__).parents[3] / "docs/reference/cars.md").read_text(encoding="utf-8")
GUIDE = (Path(__file__).parents[3] / "docs/guides/maker/own-car.md").read_text(encoding="utf-8")
TABLES = {
    key: value for key, value in msgspec.to_builtins(CarSpec(version=1)).items() if isinstance(value, dict)
}
NUMBERS = [
    (table, key) for table, keys in TABLES.items() for key, value in keys.items() if isinstance(value, float)
]
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def load_text(folder: Path, text: str) -> CarSpec:
    path = folder / "mine.toml"
    path.write_text(text, encoding="utf-8")
    return load_car(str(path))


def test_two_cars_ship_with_different_characters() -> None:
    assert {name: load_car(name).differential.drive for name in shipped_cars()} == {
        "hatch": "front",
        "sport": "rear",
    }


def test_every_key_has_a_working_default(tmp_path: Path) -> None:
    spec = load_text(tmp_path, "version = 1")
    assert drive(start(spec), 3, Controls(throttle=1))[-1].speed_mps > 8


def test_the_manual_lists_every_key_and_its_example_drives(tmp_path: Path) -> None:
    assert [key for keys in TABLES.values() for key in keys if f"`{key}`" not in MANUAL] == []
    example = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[0]
    spec = load_text(tmp_path, example)
    assert spec.name == tomllib.loads(example)["name"]
    assert drive(start(spec), 3, Controls(throttle=1))[-1].speed_mps > 8


def test_an_unknown_name_lists_the_shipped_cars() -> None:
    with pytest.raises(UserError, match="hatch or sport"):
        load_car("sprot")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("wheelbase_m = 4.2", "wheelbase_m"),
        ("[body]\nmass = 900", "mass"),
        ("[body]\nmass_kg = nan", "mass_kg"),
        ("[body]\nmass_kg = -5", "mass_kg"),
        ("[body]\ncolour = 'red'", "colour"),
        ("[body]\ncentre_height_m = 1.3", "centre_height_m"),
        ("[body]\ninertia_kg_m2 = [20, 1800, 1800]", "roll"),
        ("[body]\ninertia_kg_m2 = [400, 1000, 9000]", "inertia_kg_m2"),
        ("[front]\nspring_n_m = 2500", "front.spring_n_m"),
        ("[rear]\ndamper_n_s_m = 40000", "rear.damper_n_s_m"),
        ("[engine]\ntorque_curve = [[4000, 200], [1000, 100]]", "torque_curve"),
        ("[engine]\ntorque_curve = [[1000, 0], [4000, 0]]", "torque_curve"),
        ("[gearbox]\nratios = [1, 2]", "ratios"),
    ],
)
def test_an_unusable_value_is_refused_by_file_and_key(tmp_path: Path, text: str, named: str) -> None:
    with pytest.raises(UserError, match=rf"mine\.toml.*{named}"):
        load_text(tmp_path, f"version = 1\n{text}")


@pytest.mark.parametrize("text", ["", "version = 2"])
def test_a_file_of_no_known_version_is_refused(tmp_path: Path, text: str) -> None:
    with pytest.raises(UserError, match="version"):
        load_text(tmp_path, text)


@settings(seeded, max_examples=100)
@given(
    st.sampled_from([(table, key) for table, keys in TABLES.items() for key in keys]),
    st.one_of(st.floats(), st.integers(), st.lists(st.floats(), max_size=4)).map(str) | st.text(max_size=8),
)
def test_any_value_loads_or_is_explained(tmp_path: Path, place: tuple[str, str], value: str) -> None:
    try:
        spec = load_text(tmp_path, f"version = 1\n[{place[0]}]\n{place[1]} = {value}")
    except UserError as error:
        assert "mine.toml" in str(error)
    else:
        assert not find_faults(spec)


@settings(seeded, max_examples=30)
@given(
    st.sampled_from(shipped_cars()),
    st.dictionaries(
        st.sampled_from(NUMBERS), st.sampled_from([0.2, 0.5, 0.8, 1.3, 2, 5]), min_size=2, max_size=5
    ),
    st.booleans(),
)
def test_any_car_that_loads_drives_and_comes_to_rest(
    car: str, factors: dict[tuple[str, str], float], helped: bool
) -> None:
    tables: dict[str, Any] = msgspec.to_builtins(load_car(car))
    for (table, key), factor in factors.items():
        tables[table][key] *= factor
    try:
        spec = msgspec.convert(tables, CarSpec)
    except msgspec.ValidationError:
        assume(False)
    assume(not find_faults(spec))
    simulation = start(spec, assists=ALL_ASSISTS if helped else NO_ASSISTS)
    assert 0.1 < drive(simulation, 0.7, Controls(steer=0.5, throttle=1))[-1].speed_mps < 15
    state = drive(simulation, 4, Controls(live=False))[-1]
    assert math.hypot(*state.velocity) < 0.05
    assert abs(state.position[2]) < 0.02
