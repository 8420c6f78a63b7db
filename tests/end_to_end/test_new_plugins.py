"""`anywheel new` writes packages that work unedited, and `anywheel doctor` lists what is installed."""

import ast
import re
import subprocess
import sys
import sysconfig
import textwrap
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel import new_plugin
from anywheel.new_plugin import checked_name, placeholders, write_package
from anywheel.plugin_checkup import check_plugins
from anywheel_protocol import Client, UserError, Vehicle
from tests.end_to_end.test_install import PROJECT, UV, call
from tests.rigs.plugins import install, wait_for_plugin
from tests.rigs.processes import Hub, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, run_anywheel

KINDS = ("source", "output", "scene")


@pytest.mark.parametrize("kind", KINDS)
def test_a_package_is_valid_and_does_not_depend_on_anywheel_by_name(tmp_path, kind):
    write_package(kind, "my-thing-2", tmp_path / "made")
    project = tomllib.loads((tmp_path / "made/pyproject.toml").read_text("utf-8"))["project"]
    assert not [need for need in project["dependencies"] if "anywheel" in need]
    assert project["entry-points"][f"anywheel.{kind}s"]["my-thing-2"].startswith("anywheel_my_thing_2")
    assert all(ast.parse(file.read_bytes()) for file in tmp_path.rglob("*.py"))
    assert {"README.md", "test_anywheel_my_thing_2.py"} <= {file.name for file in tmp_path.glob("made/*")}


@pytest.mark.parametrize("typed", ["", "2fast", "../up", "a/b", "a.b", "año", "-x", "x-", "x" * 33, "a=b"])
def test_a_bad_name_is_refused(typed):
    with pytest.raises(UserError, match="my-wheel"):
        checked_name(typed, ())


@pytest.mark.parametrize("typed", ["Taken", "hub", "protocol", "NUL", "com1"])
def test_a_taken_name_is_refused(typed):
    with pytest.raises(UserError, match="is taken"):
        checked_name(typed, {"taken"})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=40) | st.from_regex(r"[A-Za-z][\w -]{0,12}", fullmatch=True))
def test_any_name_is_refused_or_makes_a_module_and_a_class(typed):
    try:
        values = placeholders(checked_name(typed, ()))
    except UserError as error:
        assert "\x1b" not in str(error)
    else:
        assert values["module"].isidentifier() and values["Class"].isidentifier()


def test_nothing_is_overwritten_and_no_half_package_is_left(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/README.md").write_text("mine")
    done = run_anywheel(tmp_path, "new", "source", "Mine")
    assert (done.returncode, "--folder" in done.stderr) == (2, True)
    assert [file.read_text() for file in tmp_path.glob("mine/*")] == ["mine"]
    assert "is taken" in run_anywheel(tmp_path, "new", "scene", "doctor").stderr
    write = new_plugin.replace_file

    def fill_the_disk(path, data):
        write(path, data)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(new_plugin, "replace_file", fill_the_disk)
    with pytest.raises(UserError, match="No space"):
        write_package("output", "lamp", tmp_path / "lamp")
    assert not (tmp_path / "lamp").exists()


@pytest.mark.long
def test_the_doctor_says_why_each_plugin_cannot_be_used(tmp_path, monkeypatch):
    (tmp_path / "vanishing.py").write_text("import os; os._exit(3)")
    sources = {
        "good": "Steady",
        "serial": "Steady",
        "wrong": "Log",
        "gone": "vanishing:X",
        "lacking": "nowhere:X",
    }
    monkeypatch.setenv("PYTHONPATH", install(tmp_path, sources=sources)["PYTHONPATH"])
    monkeypatch.syspath_prepend(tmp_path)
    reasons = {plugin.name: reason for _, plugin, reason in check_plugins()}
    assert reasons["good"] == ""
    assert "Anywheel already has" in reasons["serial"]
    assert "subclass of anywheel_protocol.plugins.Source" in reasons["wrong"]
    assert "status 3" in reasons["gone"]
    assert reasons["lacking"] == "ModuleNotFoundError: No module named 'nowhere'"


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    """Anywheel's wheel, in a new environment with pip and a space in its path."""
    folder = tmp_path_factory.mktemp("clean")
    environment = folder / "my environment"
    call(*UV, "build", "--wheel", "--out-dir", folder, PROJECT)
    call(*UV, "venv", "--seed", "--python", sys.executable, environment)
    (wheel,) = folder.glob("*.whl")
    call(*UV, "pip", "install", "--python", environment, "--constraint=constraints.txt", wheel, cwd=PROJECT)
    return Path(sysconfig.get_path("scripts", "venv", {"base": environment})) / "python"


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("kind", KINDS)
def test_a_new_package_installs_in_a_clean_environment_and_works_unedited(clean_python, tmp_path, kind):
    anywheel, name = [clean_python, "-P", "-m", "anywheel"], f"my-{kind}"
    made = run_anywheel(tmp_path, "new", kind, name, command=anywheel)
    assert made.returncode == 0, made.stderr
    readme = (tmp_path / name / "README.md").read_text("utf-8")
    installing = made.stdout.splitlines()[2].strip()
    (testing,) = re.findall(r"(?m)^\s*(.* -m unittest)$", readme)
    assert installing in readme
    for line in (installing, testing):
        done = subprocess.run(
            line, shell=True, cwd=tmp_path / name, env=isolated_env(tmp_path), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Ran [1-9]", done.stderr)
    assert "is taken" in run_anywheel(tmp_path, "new", kind, name, "--folder=again", command=anywheel).stderr
    where = ("--bind=127.0.0.1", f"--port={free_port()}")
    assert (
        f"“{name}”, from anywheel-{name}, loads"
        in run_anywheel(tmp_path, "doctor", *where, command=anywheel, env={"PYTHONUTF8": "1"}).stdout
    )
    if kind == "scene":
        shown = ("--headless", "--seconds=1", "--screenshot=scene.png", *SMALL)
        done = run_anywheel(tmp_path, name, *shown, *where, command=anywheel)
        assert done.returncode == 0, done.stderr
        assert (tmp_path / "scene.png").stat().st_size > 2000
        return
    hub = Hub(f"--{kind}", name)
    hub.command = anywheel
    with hub, Client(hub.address) as client:
        wait_for_plugin(client, name, "on")
        if kind == "source":
            wait_for_seat(client, source=f"script:{name}", throttle=0.3)
        else:
            wait_until(lambda: f"{name}: steer +0.00" in hub.output)
    assert "Traceback" not in hub.output


def test_the_guides_source_and_output_do_what_it_says(tmp_path, capsys):
    guide, made = (PROJECT / "docs/guides/maker/own-plug-in.md").read_text("utf-8"), {}
    for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(textwrap.dedent(code), made)
    (tmp_path / "knob.txt").write_text("75\n")
    assert made["MyWheelSource"](str(tmp_path / "knob.txt")).read().steer == 0.5
    lamp = made["MyLampOutput"]()
    for vehicles in ({}, {0: Vehicle(speed_mps=14)}, {0: Vehicle(speed_mps=15)}, {}):
        lamp.send(None, vehicles)
    assert capsys.readouterr().out == "Lamp on\nLamp off\n"
