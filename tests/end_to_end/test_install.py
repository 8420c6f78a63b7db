"""Installed outside the checkout, `anywheel` drives a car through its hub."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.rigs.availability import require
from tests.rigs.simulator import run_anywheel

PROJECT = Path(__file__).parents[2]


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(tmp_path, route):
    require(shutil.which("git") is not None and (PROJECT / ".git").exists(), "git and a clone")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if route == "wheel":
        call(*uv, "build", "--wheel", "--out-dir", tmp_path, PROJECT)
        package = next(tmp_path.glob("*.whl"))
    else:
        package = f"git+{PROJECT.as_uri()}"
    environment = tmp_path / "environment"
    call(*uv, "venv", "--python", sys.executable, environment)
    call(
        *uv,
        "pip",
        "install",
        "--python",
        environment,
        "--constraint",
        "constraints.txt",
        package,
        cwd=PROJECT,
    )

    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    done = run_anywheel(tmp_path, "demo", command=[scripts / "anywheel"])
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"drove the car (\d+) m", done.stdout)[1]) > 10
    assert (tmp_path / "anywheel-demo.png").stat().st_size > 50_000
