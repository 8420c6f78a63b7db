"""From a serial byte to the first finished frame that shows it: `python -m benchmarks.byte_to_frame`.

The hub is a process, and reads a pseudo-terminal, so this does not run on Windows. The real loop draws the
cockpit offscreen, and a frame is finished when GL has finished it.
"""

import random
import statistics
import tempfile
import threading
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.start import DriveOptions, build_drive
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.attendant import Attendant
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from tests.rigs.processes import Hub
from tests.rigs.serial_line import SerialLine

CHANGES = 200
SIZES = ((1280, 720), (320, 180))


class Frames(Attendant):
    """When each frame began, and the angle at which it drew the steering wheel."""

    def __init__(self, drive: Drive) -> None:
        self._car = drive.drivers[0].car
        self.began_s: list[float] = []
        self.wheel_deg: list[float] = []

    def send(self, link: Link) -> None:
        now_s = time.perf_counter()
        if self.began_s:
            self.wheel_deg.append(self._car.state().steering_wheel_deg)
        self.began_s.append(now_s)


def tilt(line: SerialLine, frames: Frames, sent: list[tuple[float, int]]) -> None:
    """Lines at 50 Hz, as a board sends them, which change side at times that owe nothing to the frames."""
    chance, side = random.Random(1), 1
    while len(sent) < CHANGES:
        if frames.wheel_deg and frames.wheel_deg[-1] * side > 0 and chance.random() < 0.25:
            side = -side
            sent.append((time.perf_counter(), side))
        line.write(f"{side * 600},0\n".encode())
        time.sleep(chance.uniform(0.01, 0.03))
    frames.finished = True


def measure(size: tuple[int, int]) -> None:
    drive, sent = build_drive(DriveOptions(), load_car("sport")), []
    frames = Frames(drive)
    with (
        tempfile.TemporaryDirectory() as folder,
        SerialLine(Path(folder, "port")) as line,
        Hub("--serial", line.path) as hub,
    ):
        threading.Thread(target=tilt, args=(line, frames, sent), daemon=True).start()
        shell = ShellOptions(hub.address, headless=True, size=size, quality="low")
        run(shell, drive, partial(DriveView, drive=drive, camera="cockpit"), [frames])
    began, whole, beyond, over = frames.began_s, [], [], []
    for sent_s, side in sent[5:-1]:
        first = next(i for i, deg in enumerate(frames.wheel_deg) if began[i + 1] > sent_s and deg * side > 0)
        whole.append(1e3 * (began[first + 1] - sent_s))
        beyond.append(1e3 * (began[first] - sent_s))
        over.append(beyond[-1] - 1e3 * (began[first] - began[first - 1]))
    frame_ms = 1e3 * statistics.median(b - a for a, b in pairwise(began))
    print(
        f"{size[0]}x{size[1]}: a frame takes {frame_ms:.1f} ms. Byte to finished frame: median"
        f" {statistics.median(whole):.1f} ms, of which {statistics.median(beyond):.1f} before that frame."
        f" That wait less one frame: 99th percentile {statistics.quantiles(over, n=100)[-1]:.2f} ms, worst"
        f" {max(over):.2f} ms; within the 2 ms target: {sum(ms <= 2 for ms in over)} of {len(over)}."
    )


def main() -> None:
    for size in SIZES:
        measure(size)


if __name__ == "__main__":
    main()
