"""Compiles the physics' busiest modules with mypyc, unless that was done since the source changed.

    python -m scripts.compile_physics

It needs mypy, setuptools, a C compiler and Python's headers.
"""

import argparse
import contextlib
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

RENDERER = Path(__file__).resolve().parents[1] / "renderer"
# By its path, because Anywheel is not installed where a wheel is built.
compiled = SimpleNamespace(**runpy.run_path(str(RENDERER / "anywheel_renderer/compiled.py")))
DESTINATION = compiled.folder().relative_to(RENDERER)

# The results must be Python's to the last bit: no fused multiply and add, and no shortcut for sin or pow.
_EXACT = ["-ffp-contract=off", "-fno-builtin-sin", "-fno-builtin-cos", "-fno-builtin-tan", "-fno-builtin-pow"]
_EXACT_IN_MSVC = ["/fp:strict"]
# mypyc reads no other package's types, so it writes the same C whatever is installed.
_MYPY = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
_MISCOMPILED = "!= -113.0 && PyErr_Occurred()"  # a check that mypyc 2.5 negates wrongly, so it always fails


def as_c(scratch: Path) -> list:
    """Writes the C for this version of Python, and returns setuptools' extensions."""
    from mypyc.build import mypycify

    sources = [f"anywheel_renderer/{name.replace('.', '/')}.py" for name in compiled.MODULES]
    with contextlib.chdir(RENDERER):
        extensions = mypycify(
            [*_MYPY, f"--cache-dir={scratch / 'mypy'}", *sources],
            opt_level="2",
            debug_level="0",
            target_dir=str(scratch / "c"),
            group_name="anywheel_renderer.physics.shared",
        )
    if any(_MISCOMPILED in path.read_text("utf-8") for path in scratch.glob("c/**/*.c")):
        raise SystemExit("mypyc miscompiles a Final tuple of floats. Give each number a name of its own.")
    exact = _EXACT_IN_MSVC if sys.platform == "win32" else _EXACT
    for extension in extensions:
        extension.extra_compile_args = [it for it in extension.extra_compile_args if it != "-Werror"] + exact
    return extensions


def for_this_system(scratch: Path) -> Path:
    """Returns the folder of the modules."""
    from setuptools import setup

    extensions = as_c(scratch)
    with contextlib.chdir(scratch):
        setup(ext_modules=extensions, packages=[], script_args=["-q", "build_ext", "--build-lib", "modules"])
    return scratch / "modules/anywheel_renderer"


def for_windows(scratch: Path, gcc: Path, python: Path) -> Path:
    """For a Windows Python of the version that runs this. MinGW must take sin and cos from the UCRT too."""
    version = "{}{}".format(*sys.version_info)
    library = python / f"python{version}.dll"
    for extension in as_c(scratch):
        target = scratch / "modules" / f"{extension.name.replace('.', '/')}.cp{version}-win_amd64.pyd"
        target.parent.mkdir(parents=True, exist_ok=True)
        includes = [f"-I{folder}" for folder in (python / "include", *extension.include_dirs)]
        options = ["-shared", "-static-libgcc", "-s", "-fwrapv", "-DNDEBUG", *extension.extra_compile_args]
        subprocess.run([gcc, *options, *includes, *extension.sources, library, "-o", target], check=True)
    return scratch / "modules/anywheel_renderer"


def into_checkout() -> None:
    if compiled.is_built():
        return
    print("Compiling the physics; this takes half a minute, once for each change to it.", flush=True)
    folder = compiled.folder()
    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        draft = shutil.move(for_this_system(Path(scratch)), folder.with_name("unfinished"))
    Path(draft).rename(folder)


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.compile_physics", description=__doc__.split("\n")[0])
    parser.add_argument(
        "--windows",
        nargs=3,
        type=Path,
        metavar=("GCC", "PYTHON", "PACKAGES"),
        help="for the zip: with this MinGW, for the Python in this folder, into this folder of packages",
    )
    if windows := parser.parse_args().windows:
        gcc, python, packages = windows
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(for_windows(Path(scratch), gcc, python), packages / DESTINATION)
    else:
        into_checkout()


if __name__ == "__main__":
    main()
