"""Installs Anywheel into .venv, for run.sh, run.cmd and test.sh: install.py EXTRA,EXTRA [--ready]

With --ready it only says, by its status, whether that is done. It runs on Python 3.8 and later, and hands
over to a supported Python if there is one.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NoReturn

import systems

SCRIPTS = Path(__file__).resolve().parent
PROJECT = SCRIPTS.parent
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
UNFINISHED = VENV / "unfinished"  # there for as long as .venv may be half made

_CAUSES = {  # what pip prints; the first that matches is the cause
    "disk": r"No space left|not enough space|Disk quota",
    "denied": r"Permission denied|Access is denied|WinError (5|32)\b",
    "certificate": r"CERTIFICATE_VERIFY_FAILED",
    "network": r"Retrying \(Retry|ConnectionError|ProxyError|ReadTimeout|timed out",
    "compiler": r"Failed building wheel|Failed to build",
    "no_wheel": r"No matching distribution|ResolutionImpossible",
}


def say(key: str, **values: object) -> str:
    language = "en"
    if sys.version_info >= (3, 11):  # noqa: UP036
        sys.path.append(str(PROJECT / "plumbing"))  # nothing is installed yet, and this needs nothing
        from anywheel_plumbing.language import system_language

        language = system_language()
    return json.loads((SCRIPTS / "install.json").read_text("utf-8"))[language][key].format(**values)


def fail(key: str, **values: object) -> NoReturn:
    print(say(key, **values), file=sys.stderr)
    sys.exit(2)


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run(list(map(str, command)), capture_output=True, timeout=60).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def other_pythons() -> list[list[str]]:
    """The commands that may start one."""
    launcher = sys.platform == "win32"
    named = [["py", f"-3.{minor}"] if launcher else [f"python3.{minor}"] for minor in (13, 14, 12, 11)]
    return [*named, ["python3"], ["python"]]


def is_supported(python: list[str]) -> bool:
    return succeeds(*python, SCRIPTS / "systems.py")


def fingerprint() -> str:
    files = [(PROJECT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return str(zlib.crc32(b"".join([os.fsencode(PROJECT), *files])))


def is_ready(stamp: Path) -> bool:
    return stamp.exists() and stamp.read_text() == fingerprint() and not UNFINISHED.exists()


def make_environment(extras: str) -> None:
    shortcoming = systems.shortcoming()
    if shortcoming is not None:
        python = next(filter(is_supported, other_pythons()), None)
        if python is None:
            fail(shortcoming[0], **shortcoming[1])
        sys.exit(subprocess.run([*python, __file__, extras]).returncode)
    made = subprocess.run(
        [sys.executable, "-m", "venv", "--clear", str(VENV)], capture_output=True, text=True
    )
    if made.returncode:
        shutil.rmtree(VENV, ignore_errors=True)
        print(made.stdout + made.stderr, file=sys.stderr)
        fail("no_venv")


def install(extras: str, *, is_new: bool) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    command += ["-c", "constraints.txt", "-e", f".[{extras}]"]
    if extras != "test":  # or pip would try to compile what has no wheel, and fail at length
        compiled = systems.SYSTEMS[systems.this_system()].compiled if sys.platform == "linux" else ()
        command += ["--only-binary=:all:", *(f"--no-binary={name}" for name in compiled)]
    print(say("installing"), flush=True)
    UNFINISHED.touch()
    log = VENV / "install.log"
    status = None
    try:
        with log.open("wb") as file:
            status = subprocess.run(command, cwd=PROJECT, stdout=file, stderr=file).returncode
    finally:
        said = log.read_text("utf-8", "replace")
        # pip fetches everything before it changes anything, so until then a sound .venv stays sound.
        if status == 0 or not (is_new or "Installing collected packages" in said):
            UNFINISHED.unlink()
        else:
            shutil.rmtree(VENV, ignore_errors=True)
    if status:
        print("\n".join(said.splitlines()[-15:]), end="\n\n", file=sys.stderr)
        fail(next((cause for cause, signs in _CAUSES.items() if re.search(signs, said)), "other"))


def main(extras: str, *options: str) -> None:
    stamp = VENV / f"installed-{extras}"
    if "--ready" in options:
        sys.exit(not is_ready(stamp))
    is_new = UNFINISHED.exists() or not (
        is_supported([str(PYTHON)]) and succeeds(PYTHON, "-m", "pip", "--version")
    )
    if is_new:
        make_environment(extras)
    install(extras, is_new=is_new)
    stamp.write_text(fingerprint())


if __name__ == "__main__":
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
