"""The real simulator as a process, watched through its telemetry."""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.rigs.availability import require, require_opengl
from tests.rigs.processes import ANYWHEEL, isolated_env, wait_until

SMALL = ("--size", "320x180", "--quality", "low")


def read_telemetry(path):
    """The whole rows so far, as numbers."""
    try:
        text = path.read_text()
    except FileNotFoundError:  # at the start it is made and removed, to see that it can be written
        return []
    lines = text[: text.rfind("\n") + 1].splitlines()
    return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(lines)]


def run_anywheel(folder, *args, env=None, command=ANYWHEEL, timeout_s=200):
    if any(word in args for word in ("--headless", "demo", "doctor")):
        require_opengl()
    return subprocess.run(
        [*command, *map(str, args)],
        cwd=folder,
        env=isolated_env(folder) | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout_s,
    )


class Simulator:
    """A scene against the hub at an address. Entering waits for its first telemetry."""

    def __init__(
        self,
        address,
        *args,
        scene="drive",
        world="proving-ground",
        env=None,
        prefix=(),
        command=ANYWHEEL,
        check_gl=True,
    ):
        if "--fast" not in args:
            require_opengl()
        where = ("--world", world) if scene == "drive" else ()
        self._command = [
            *prefix,
            *command,
            scene,
            *["--check-gl"] * check_gl,
            "--hub",
            str(address),
            *where,
            *map(str, args),
        ]
        self._env = env or {}

    def __enter__(self):
        self._temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        with (self.folder / "output.txt").open("wb") as log:
            self.process = subprocess.Popen(
                [
                    *self._command,
                    "--telemetry",
                    self.folder / "drive.csv",
                    "--stats",
                    self.folder / "stats.json",
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=isolated_env(self.folder) | self._env,
            )
        try:
            self.start = wait_until(self.rows, 90, "the simulator's first telemetry")[0]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._temporary.cleanup()

    @property
    def output(self):
        return (self.folder / "output.txt").read_text("utf-8", "replace")

    def rows(self):
        assert self.process.poll() is None, f"The simulator exited:\n{self.output}"
        return read_telemetry(self.folder / "drive.csv")

    def wait_for(self, condition, what, timeout_s=30):
        """The first row from now on that meets a condition."""
        seen = len(self.rows())
        return wait_until(lambda: next(filter(condition, self.rows()[seen:]), None), timeout_s, what)

    def stop(self):
        """Ends it as a service manager would, and returns its statistics."""
        require(sys.platform != "win32", "SIGTERM")
        self.process.terminate()
        assert self.process.wait(30) == 0, self.output
        return json.loads((self.folder / "stats.json").read_text())
