"""Builds the zip, unpacks it to a path with spaces and accents, and uses it under Wine, with no network."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

from checks.wine import commands, driving
from checks.wine.computer import PROJECT, Computer
from portable.build import ZIP, build
from tests.rigs.desktop import Desktop
from tests.rigs.network import private_network
from tests.rigs.processes import wait_until
from tests.rigs.serial_line import SerialLine

PICTURES = PROJECT / "dist" / "wine"
STEPS = {
    step.__name__: step
    for step in (
        *(driving.drive, driving.open_day, driving.pages, driving.blocked_console, driving.mistakes),
        *(commands.doctor, commands.vr, commands.maps, commands.pbf, commands.replay, commands.study),
        *(commands.physics, commands.window, commands.scenes, commands.microbit, commands.plugins),
        commands.untouched,
    )
}


def passes(name, computer):
    began_s = time.perf_counter()
    try:
        verdict, seen = "ok", STEPS[name](computer)
        wait_until(lambda: not computer.pythons(), what="every process to end")
    except Exception:
        verdict, seen = "FAILED", "\n" + traceback.format_exc()
        for process in computer.pythons():
            process.kill()
    print(f"{verdict:6} {name:15} {time.perf_counter() - began_s:4.0f} s  {seen}", flush=True)
    return verdict == "ok"


def wine_root():
    tools = ("mmdebstrap", "Xvfb", "xdotool")
    if sys.platform != "linux" or os.geteuid() != 0 or not all(map(shutil.which, tools)):
        raise SystemExit("This needs root on Linux, and: apt-get install mmdebstrap xvfb xdotool")
    script = PROJECT / "scripts/wine_root.sh"
    if subprocess.run([script]).returncode:
        raise SystemExit("Wine could not be installed, for the reason above.")
    return subprocess.check_output([script, "--path"], text=True).strip()


def main():
    parser = argparse.ArgumentParser(prog="python -m checks.wine", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"Default: all of {', '.join(STEPS)}.")
    parser.add_argument("--zip", type=Path, help="Check this zip instead of building one.")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(STEPS):
        parser.error(f"no step is called {', '.join(unknown)}")
    if options.zip and not options.zip.is_file():
        parser.error(f"{options.zip} does not exist")
    root = wine_root()
    if not options.zip:
        build()
    PICTURES.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="anywheel-wine-") as scratch,
        private_network(),
        Desktop() as desktop,
        SerialLine(Path(scratch, "com9")) as serial_line,
    ):
        computer = Computer(root, Path(scratch), desktop, serial_line, PICTURES)
        try:
            computer.boot()
            computer.unzip(options.zip or ZIP)
            results = [passes(name, computer) for name in options.steps or STEPS]
        finally:
            computer.switch_off()
    print(f"{sum(results)} of {len(results)} steps passed. The pictures are in {PICTURES}.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
