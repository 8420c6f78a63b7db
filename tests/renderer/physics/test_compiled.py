"""The compiled physics gives what its source gives, and never outlives that source."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from anywheel_renderer import compiled
from tests.rigs import rough_drive
from tests.rigs.availability import require

PROJECT = Path(__file__).parents[3]
LIBRARY = ".pyd" if sys.platform == "win32" else ".so"


@pytest.fixture
def built():
    require(compiled.is_built(), "the compiled physics, which python -m scripts.compile_physics makes")


def printed(*arguments, **env):
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | env, text=True).splitlines()


def test_compiled_and_plain_give_the_same_bytes(built):
    plain_form, *plain = printed("-P", rough_drive.__file__, ANYWHEEL_COMPILED="0")
    fast_form, *fast = printed("-P", rough_drive.__file__, ANYWHEEL_COMPILED="1")
    assert (plain_form, fast_form) == ("plain", "compiled")
    assert fast == plain
    events = ("collisions=1", "gear=-1", "gear=2", "load_n=0.0", "skid=1.0", "(True, False)", "(False, True)")
    assert [it for it in (*events, *(f"surface={i}" for i in range(4))) if it not in "".join(plain)] == []


@pytest.mark.parametrize("edited", ["physics/tyre.py", "physics/constants.py", "world/ground.py"])
def test_an_edit_takes_effect_with_no_compiling(built, tmp_path, edited):
    package = tmp_path / "anywheel_renderer"
    for part in ("physics", "world", "_compiled"):
        shutil.copytree(compiled.PACKAGE / part, package / part, ignore=shutil.ignore_patterns("maps"))
    for name in ("__init__.py", "compiled.py"):
        shutil.copy(compiled.PACKAGE / name, package)
    program = "import importlib.util as it; print(it.find_spec('anywheel_renderer.physics.tyre').origin)"
    env = {"PYTHONPATH": str(tmp_path), "ANYWHEEL_COMPILED": "1"}
    assert printed("-c", program, **env)[0].endswith(LIBRARY)
    with (package / edited).open("a") as file:
        file.write("\n")
    assert Path(printed("-c", program, **env)[0]) == package / "physics/tyre.py"


def test_the_wheel_is_compiled_by_the_mypy_that_is_tested():
    build = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    mypy, _ = build["targets"]["wheel"]["hooks"]["custom"]["dependencies"]
    assert mypy in (PROJECT / "constraints.txt").read_text("utf-8").splitlines()
