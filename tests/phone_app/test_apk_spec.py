"""All that can be checked of the APK's build without the Android SDK."""

import ast
import importlib.util
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from tests.rigs.availability import require

PROJECT = Path(__file__).parents[2]
APP = PROJECT / "phone_app"
SPEC = (APP / "buildozer.spec").read_text()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives a spec's text to buildozer, beside a copy of the app."""
    require(importlib.util.find_spec("pythonforandroid") is not None, "buildozer and python-for-android")
    from buildozer import Buildozer

    shutil.copytree(APP, tmp_path / "app", ignore=shutil.ignore_patterns(".buildozer", "bin"))
    monkeypatch.chdir(tmp_path / "app")

    def loaded(text=SPEC):
        Path("buildozer.spec").write_text(text)
        return Buildozer("buildozer.spec")

    return loaded


def resolve(requirements):
    """python-for-android's context, its recipes in build order, what it leaves to pip, and its bootstrap."""
    from pythonforandroid.build import Context
    from pythonforandroid.graph import get_recipe_order_and_bootstrap

    requirements = [each.partition("==")[0] for each in requirements]
    context = Context()
    context.setup_dirs(str(Path("../storage").resolve()))
    return context, *get_recipe_order_and_bootstrap(context, requirements, None)


def unknown_names(build):
    """The mistakes that buildozer lets through."""
    import buildozer
    import pythonforandroid

    def listed(key):
        return set(build.config.getlist("app", key))

    source = Path(pythonforandroid.__file__).parent / "recipes/android/src/android/permissions.py"
    permissions = set(re.findall(r'"(android\.permission\.\w+)"', source.read_text()))
    context, recipes, *_ = resolve(sorted(listed("requirements")))
    needed = {*recipes, *resolve(["python3", "kivy"])[2], "charset_normalizer"}  # the last is requests' own
    template = Path(buildozer.__file__).with_name("default.spec").read_text()
    keys = set(re.findall(r"^#? ?([\w.]+) ?=", template, re.MULTILINE))
    return (
        (listed("android.permissions") - permissions)
        | (listed("android.archs") - {arch.arch for arch in context.archs})
        | ({each.partition("==")[0] for each in listed("requirements")} - needed)
        | (set(build.config.options("app")) - keys)
    )


def test_every_name_in_the_spec_is_known(load):
    assert unknown_names(load()) == set()


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("android.permission.INTERNET", "android.permission.INTERNT"),
        ("arm64-v8a", "arm65-v8a"),
        ("pyjnius", "pyjinus"),
        ("android.minapi", "android.min_api"),
    ],
)
def test_a_misspelling_would_be_caught(load, right, wrong):
    assert unknown_names(load(SPEC.replace(right, wrong))) == {wrong}


@pytest.mark.parametrize(("right", "wrong"), [("= landscape,", "= sideways,"), ("title = Anywheel", "")])
def test_buildozer_itself_checks_the_spec(load, right, wrong):
    with pytest.raises(SystemExit):
        load(SPEC.replace(right, wrong))


def test_versions_permissions_and_pictures(load):
    from pythonforandroid import recommendations

    build = load()
    app = build.config["app"]
    assert (
        build.get_version() == tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
    )
    assert app["android.ndk"] == recommendations.RECOMMENDED_NDK_VERSION
    assert recommendations.MIN_NDK_API <= int(app["android.ndk_api"]) == int(app["android.minapi"])
    assert recommendations.RECOMMENDED_TARGET_API <= int(app["android.api"]) < 36  # or Back never arrives
    assert re.findall(r"permission\.(\w+)", app["android.permissions"]) == ["INTERNET", "VIBRATE"]
    pictures = [app[key] for key in app if key.endswith(".filename")]
    assert [Image.open(path).size for path in pictures] == [(512, 512)] * 4


def test_the_recipes_cover_every_import(load):
    _, recipes, left_to_pip, bootstrap = resolve(load().config.getlist("app", "requirements"))
    assert bootstrap.name == "sdl2"
    assert {"python3", "kivy", "pyjnius"} <= set(recipes)
    assert not {"pyzmq", "msgpack"} & {*recipes, *left_to_pip}
    imported = set()
    for path in Path().rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", alias.name).split(".")[0] for alias in node.names}
    # ifaddr is imported inside the one method of Device that AndroidDevice replaces.
    assert imported - sys.stdlib_module_names == {"anywheel_phone", "kivy", "jnius", "ifaddr"}


def test_everything_is_pinned_to_what_the_pinned_tools_expect(load):
    from pythonforandroid.recipe import Recipe

    config = load().config
    pins = dict(each.split("==") for each in config.getlist("app", "requirements"))
    context, recipes, left_to_pip, _ = resolve(pins)
    assert set(left_to_pip) <= pins.keys()
    for name in pins.keys() & set(recipes):
        assert pins[name] == Recipe.get_recipe(name, context).version
    assert re.fullmatch("[0-9a-f]{40}", config["app"]["p4a.commit"])
    assert f"Release {importlib.import_module('pythonforandroid').__version__}," in SPEC


@pytest.mark.parametrize(
    ("versions", "chosen"),
    [(["25.0.1", "11.0.2", "21.0.4", "17"], 2), (["17.0.15"], 0), (["1.8.0_17", "25"], None)],
)
def test_the_script_picks_a_jdk_that_gradle_accepts(tmp_path, versions, chosen):
    require(sys.platform != "win32", "a shell")
    homes = [tmp_path / f"jdk {number}" for number in range(len(versions))]
    for home, version in zip(homes, versions, strict=True):
        (home / "bin").mkdir(parents=True)
        (home / "bin/javac").write_text(f"#!/bin/sh\necho javac {version}\n")
        (home / "bin/javac").chmod(0o755)
    script = '. scripts/apk_tools.sh; pick_jdk "" "$@" && echo "$JAVA_HOME" && command -v javac'
    done = subprocess.run(["sh", "-c", script, "sh", *homes], cwd=PROJECT, capture_output=True, text=True)
    expected = [] if chosen is None else [str(homes[chosen]), str(homes[chosen] / "bin/javac")]
    assert done.stdout.splitlines() == expected


def test_buildozer_packs_every_file_of_the_app(load):
    def files(folder):
        found = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
        return {path for path in found if path.suffix not in (".pyc", ".typed", ".spec")}

    wanted, build = files("."), load()
    build.targetname = "android"
    build._copy_application_sources()
    assert files(build.app_dir) == wanted


def test_the_workflow_runs_the_documented_command():
    script = "scripts/build_apk.sh"
    for path in (".github/workflows/release.yml", "docs/contributing/building.md"):
        assert script in (PROJECT / path).read_text("utf-8")
    require(shutil.which("sh") is not None, "a shell")
    subprocess.run(["sh", "-n", PROJECT / script], check=True)
