"""The three packages agree, and the starting scripts' installer picks a Python and never keeps a wreck."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from checks.systems import table, table_in_readme
from scripts import systems
from tests.rigs.availability import require
from tests.rigs.processes import free_port

PROJECT = Path(__file__).parents[1]
BARE_PYTHON = sys._base_executable  # with none of our packages


def project_in(folder):
    return tomllib.loads((PROJECT / folder / "pyproject.toml").read_text("utf-8"))["project"]


def needs(project):
    texts = sum(project.get("optional-dependencies", {}).values(), project["dependencies"])
    return {(each.name, each.specifier) for each in map(Requirement, texts)}


def test_each_package_needs_only_what_the_next_larger_one_does():
    client, hub, whole = map(project_in, ("protocol", "hub", "."))
    assert needs(client) < needs(hub) < needs(whole)
    assert len({(each["version"], each["requires-python"]) for each in (client, hub, whole)}) == 1


def test_the_readme_has_the_checked_table():
    assert table_in_readme() == table()


@pytest.mark.parametrize(
    ("system", "minor", "cause"),
    [
        ("linux x86_64", 14, None),
        ("linux x86_64", 15, "no_python"),
        ("linux x86_64", 10, "no_python"),
        ("darwin x86_64", 13, None),
        ("darwin x86_64", 14, "no_python"),
        ("windows arm64", 13, "not_x64"),
        ("windows win32", 13, "not_x64"),
        ("linux armv7l, 32-bit", 11, "no_system"),
    ],
)
def test_what_cannot_be_installed_is_known_beforehand(monkeypatch, system, minor, cause):
    with monkeypatch.context() as patch:
        patch.setattr(systems, "this_system", lambda: system)
        patch.setattr(sys, "version_info", (3, minor, 0))
        found = systems.shortcoming()
    assert (found and found[0]) == cause


@pytest.fixture
def copy(tmp_path):
    """Enough of the project to install, with a `python3` that says it is 3.15, and a pip with no network."""
    require(sys.platform != "win32", "a shell")
    for name in ("scripts", "plumbing"):
        shutil.copytree(PROJECT / name, tmp_path / name)
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(PROJECT / name, tmp_path)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sitecustomize.py").write_text(
        "import os, sys; sys.version_info = (3, 15, 0); del os.environ['PYTHONPATH']"
    )
    (tmp_path / "bin/python3").write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path}/bin" exec "{BARE_PYTHON}" "$@"')
    (tmp_path / "bin/python3").chmod(0o755)
    (tmp_path / "bin/uname").symlink_to(shutil.which("uname"))
    return tmp_path


def add_supported_python(folder):
    (folder / "bin/python3.12").write_text(f'#!/bin/sh\nexec "{BARE_PYTHON}" "$@"')
    (folder / "bin/python3.12").chmod(0o755)


def set_up(folder, language="en"):
    env = {"PATH": str(folder / "bin"), "PIP_CONFIG_FILE": os.devnull, "PIP_RETRIES": "1"}
    env |= {"PIP_INDEX_URL": f"http://127.0.0.1:{free_port()}", "ANYWHEEL_LANG": language, "PYTHONUTF8": "1"}
    command = ["/bin/sh", "-ec", ". scripts/setup.sh; python_packages maps"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 2
    return done.stderr


def test_too_new_a_python_is_named_before_anything_is_made(copy):
    assert "exist for Python 3.11" in set_up(copy) and "existen para Python" in set_up(copy, "es")
    assert not (copy / ".venv").exists()


def test_a_supported_python_is_chosen_and_a_failed_environment_goes(copy):
    add_supported_python(copy)
    (copy / ".venv").mkdir()
    (copy / ".venv/unfinished").touch()
    assert "Check the network" in set_up(copy)
    assert not (copy / ".venv").exists()


def test_a_sound_environment_survives_a_failed_download(copy):
    subprocess.run([sys.executable, "-m", "venv", copy / ".venv"], check=True)
    (copy / ".venv/installed-phone").touch()
    assert "Check the network" in set_up(copy)
    assert {path.name for path in (copy / ".venv").glob("*in[si]*")} == {"installed-phone", "install.log"}
