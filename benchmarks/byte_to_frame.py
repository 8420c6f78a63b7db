"""From a serial byte to the first finished frame that shows it: `python -m benchmarks.byte_to_frame`.

The hub is a process, and reads a pseudo-terminal, so this does not run on Windows. The real loop draws the
cockpit offscreen, and a frame is finished when GL has finished it.
"""

import multiprocessing
import os
import random
import statistics
import time
import tty
from functools import partial
from itertools import pairwise
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.options import ShellOptions
from tests.rigs.processes import Hub

CHANGES = 200
LINES_A_CHANGE = 10
SIZES = ((1280, 720), (320, 180))


class Frames(LoopHook):
    """When each frame began, and the angle at which it drew the steering wheel."""

    def __init__(self, game: DriveGame, first_frame: Event, results: Connection) -> None:
        self._first_frame, self._results = first_frame, results
        self._game = game
        self.began_s: list[float] = []
        self.wheel_deg: list[float] = []

    def send(self, link: Link) -> None:
        now_s = time.perf_counter()
        if self.began_s:
            self.wheel_deg.append(self._game.state.cars[0].motion.steering_wheel_deg)
        self.began_s.append(now_s)
        if len(self.began_s) == 2:
            self._first_frame.set()
        self.finished = self._results.poll()


def tilt(board_end: int, first_frame: Event, results: Connection) -> None:
    """Lines at about 50 Hz, as a board sends them, which change side at times that owe nothing to the frames.

    It has a process to itself: a thread would get to run only as a frame begins.
    """
    chance, side, sent = random.Random(1), 1, []
    first_frame.wait()
    for _ in range(CHANGES):
        side = -side
        sent.append((time.perf_counter(), side))
        for _ in range(LINES_A_CHANGE):
            os.write(board_end, f"{side * 600},0\n".encode())
            time.sleep(chance.uniform(0.01, 0.03))
    results.send(sent)


def measure(size: tuple[int, int]) -> None:
    fork = multiprocessing.get_context("fork")
    first_frame, (results, theirs) = fork.Event(), fork.Pipe()
    board_end, port = os.openpty()
    tty.setraw(port)
    with Hub("--serial", os.ttyname(port)) as hub:
        fork.Process(target=tilt, args=(board_end, first_frame, theirs), daemon=True).start()
        theirs.close()  # so that the run ends if the board fails
        game = DriveGame(Drive())
        frames = Frames(game, first_frame, results)
        shell = ShellOptions(hub.address, headless=True, size=size, quality="low")
        run(shell, game, partial(DriveView, feed=game, camera="cockpit"), [frames])
        sent = results.recv()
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
