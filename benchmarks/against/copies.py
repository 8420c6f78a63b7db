"""The checkout, or another commit installed with the packages that it pinned."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.rigs.processes import Hub

PROJECT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "anywheel-tests")


@dataclass(frozen=True)
class Copy:
    root: Path
    python: str
    folder: Path
    """For its settings, its cached worlds and what it writes."""

    @property
    def command(self) -> list[str]:
        return [self.python, "-m", "anywheel"]

    @property
    def env(self) -> dict[str, str]:
        return {"ANYWHEEL_CACHE_DIR": str(self.folder), "PYTHONDONTWRITEBYTECODE": ""}

    def hub(self, *args: object) -> Hub:
        hub = Hub(*args, env=self.env)
        hub.command = self.command
        return hub


def checkout(folder: Path) -> Copy:
    return Copy(PROJECT, sys.executable, folder)


def installed(commit: str, folder: Path) -> Copy:
    found = _git("rev-parse", "--verify", "--short=12", "--end-of-options", f"{commit}^{{commit}}")
    if found.returncode:
        raise SystemExit(f"There is no commit {commit} here. `git log` lists them; a shallow clone has few.")
    name = found.stdout.decode().strip()
    root = CACHE / f"commit-{name}"
    python, done = root / ".venv/bin/python", root / "installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(root.with_suffix(".lock")):
        if done.exists():
            return Copy(root, str(python), folder)
        print(f"Installing {name} in {root}, once.", flush=True)
        with tarfile.open(fileobj=io.BytesIO(_git("archive", name).stdout)) as archive:
            archive.extractall(root, filter="data")
        subprocess.run([sys.executable, "-m", "venv", "--clear", root / ".venv"], check=True)
        pins = ["-c", "constraints.txt"] * (root / "constraints.txt").exists()
        install = [python, "-m", "pip", "install", "--quiet", *pins, "-e", ".[maps,vr]", "pytest"]
        subprocess.run(install, cwd=root, check=True)
        done.touch()
    return Copy(root, str(python), folder)


def _git(*args: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *args], cwd=PROJECT, capture_output=True)
