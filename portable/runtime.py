"""Windows' Python from conda-forge, cut down to what Anywheel needs."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

VERSION = "3.12"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "anywheel-tests"
PACKAGES = "packages"  # in place of Lib/site-packages, which makes every path longer
LEFT_OUT = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "vc", "vcomp14", "wheel"}
"""conda's packages of which nothing goes into the zip."""

_NAME = "python" + VERSION.replace(".", "")
_BESIDE_PYTHON = ("python.exe", "python3*.dll", "vcruntime*.dll", "msvcp*.dll", "ucrtbase.dll", "zlib.dll")
_BESIDE_MODULES = ("ffi*.dll", "lib*.dll", "sqlite3.dll")
_UNUSED = ("site-packages", "test", "idlelib", "tkinter", "turtledemo", "ensurepip", "lib2to3", "venv")


def fetch(prefix: Path, requirement: str, *options: str) -> Path:
    """Makes a conda environment, unless a run before has."""
    whole = prefix / "whole"
    if not whole.exists():
        shutil.rmtree(prefix, ignore_errors=True)
        command = ["micromamba", "create", "--quiet", "--yes", "--always-copy", "--prefix", str(prefix)]
        command += ["--root-prefix", str(CACHE / "mamba"), "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*command, *options, requirement], check=True, stdout=subprocess.DEVNULL)
        whole.touch()
    return prefix


def windows_python() -> Path:
    return fetch(CACHE / f"{_NAME}-windows", f"python={VERSION}", "--platform", "win-64")


def host_python() -> Path:
    """This system's Python of the same version."""
    return fetch(CACHE / f"{_NAME}-host", f"python={VERSION}") / "bin" / "python"


def compile_bytecode(folder: Path, *options: str) -> None:
    """By this system's Python of the same version, since bytecode is the same on every system."""
    # Unzipping shifts the files' times by the time zone, which would make ordinary bytecode look stale.
    command = [
        str(host_python()),
        "-W",
        "ignore",
        "-m",
        "compileall",
        "-q",
        "-f",
        "-j",
        "0",
        "-s",
        str(folder),
        *options,
    ]
    subprocess.run([*command, "--invalidation-mode", "unchecked-hash", folder], check=True)


def lay_out(source: Path, runtime: Path) -> None:
    (runtime / "DLLs").mkdir(parents=True)
    _copy(source, _BESIDE_PYTHON, runtime)
    _copy(source / "Library" / "bin", _BESIDE_MODULES, runtime / "DLLs")
    for module in (source / "DLLs").glob("*.pyd"):
        if "test" not in module.name and "tkinter" not in module.name:
            shutil.copy(module, runtime / "DLLs")
    _pack_standard_library(source / "Lib", runtime)
    # With this file, Python and its children ignore any other Python's variables, registry keys and packages.
    (runtime / f"{_NAME}._pth").write_text(f"{_NAME}.zip\nDLLs\n{PACKAGES}\n", "ascii")


def _copy(source: Path, patterns: tuple[str, ...], target: Path) -> None:
    for pattern in patterns:
        for file in source.glob(pattern):
            shutil.copy(file, target)


def _pack_standard_library(library: Path, runtime: Path) -> None:
    """As one file, because Explorer's time to unzip goes with the number of files."""
    loose = runtime / "Lib"
    shutil.copytree(library, loose, ignore=shutil.ignore_patterns(*_UNUSED, "__pycache__"))
    compile_bytecode(loose, "-b")
    with zipfile.ZipFile(runtime / f"{_NAME}.zip", "w") as packed:
        for file in sorted(loose.rglob("*.pyc")):
            packed.write(file, file.relative_to(loose))
    shutil.rmtree(loose)
