"""Installed outside the checkout: the whole, the hub alone, and the client alone."""

import re
import shutil
import ssl
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from anywheel_renderer import compiled
from tests.rigs import rough_drive
from tests.rigs.availability import require
from tests.rigs.processes import Hub, Phone
from tests.rigs.simulator import SMALL, Simulator, run_anywheel

PROJECT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def install(environment, package):
    """Returns the folder of its commands."""
    require(shutil.which("git") is not None and (PROJECT / ".git").exists(), "git and a clone")
    call(*UV, "venv", "--python", sys.executable, environment)
    call(*UV, "pip", "install", "--python", environment, "--constraint=constraints.txt", package, cwd=PROJECT)
    return Path(sysconfig.get_path("scripts", "venv", {"base": environment}))


def packages_in(environment):
    return {path.name.partition("-")[0].lower() for path in environment.rglob("*.dist-info")}


@pytest.mark.parametrize("route", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_an_installed_copy_runs_the_main_job(tmp_path, route):
    if route == "wheel":
        call(*UV, "build", "--wheel", "--out-dir", tmp_path, PROJECT)
    package = next(tmp_path.glob("*.whl")) if route == "wheel" else f"git+{PROJECT.as_uri()}"
    done = run_anywheel(tmp_path, "demo", command=[install(tmp_path / "environment", package) / "anywheel"])
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"drove the car (\d+) m", done.stdout)[1]) > 10
    assert (tmp_path / "anywheel-demo.png").stat().st_size > 50_000


@pytest.mark.long
def test_the_compiled_wheel_drives_as_the_source_does(tmp_path, monkeypatch):
    require(compiled.is_built(), "a compiler with which python -m scripts.compile_physics works")
    monkeypatch.setenv("HATCH_BUILD_HOOKS_ENABLE", "1")
    call(*UV, "build", "--wheel", "--out-dir", tmp_path, PROJECT)
    (wheel,) = tmp_path.glob("*-cp3*.whl")
    command, drives = [install(tmp_path / "environment", wheel) / "python", "-I", rough_drive.__file__], []
    for choice in "01":
        monkeypatch.setenv("ANYWHEEL_COMPILED", choice)
        drives.append(subprocess.check_output(command, text=True).splitlines())
    (plain_form, *plain), (fast_form, *fast) = drives
    assert (plain_form, fast_form) == ("plain", "compiled")
    assert fast == plain


@pytest.mark.parametrize(
    "source",
    [f"{PROJECT}/", pytest.param(f"git+{PROJECT.as_uri()}#subdirectory=", marks=pytest.mark.long)],
    ids=["path", "git"],
)
def test_the_hub_alone_drives_the_simulator_and_the_client_alone_reads_it(tmp_path, source):
    hub, reader = Hub(), install(tmp_path / "client", f"{source}protocol") / "python"
    hub.command = [install(tmp_path / "hub", f"{source}hub") / "anywheel-hub"]
    assert packages_in(tmp_path / "client") < packages_in(tmp_path / "hub") | {"anywheel_protocol"}
    assert not packages_in(tmp_path / "hub") & {"numpy", "moderngl", "pyglet", "mujoco_core", "pillow"}
    with hub, Phone(hub) as phone, Simulator(hub.address, "--headless", *SMALL) as simulator:
        phone.hold(y=1)
        simulator.wait_for(lambda row: row["speed_mps"] > 2, "the car to move")
        program = (
            f"from anywheel_protocol import *; print(Client('{hub.address}').next_snapshot(30).seats[0].kind)"
        )
        assert subprocess.check_output([reader, "-I", "-c", program], text=True, timeout=60) == "phone\n"
        assert "CERTIFICATE" in ssl.get_server_certificate(("127.0.0.1", hub.port + 3), timeout=60)
        assert run_anywheel(tmp_path, "health", "--hub", hub.address, command=hub.command).returncode == 0
        assert "pip install rich" in run_anywheel(tmp_path, "monitor", command=hub.command).stderr
    assert "Traceback" not in hub.output
    helps = [run_anywheel(tmp_path, "-h", command=hub.command), run_anywheel(tmp_path, "hub", "-h")]
    alone, whole = (set(re.findall(r"--[a-z-]+", done.stdout)) for done in helps)
    assert alone - whole == {"--version"} and "--seats" in whole <= alone
