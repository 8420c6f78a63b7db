"""What night, fog and rain add to a frame: `python -m benchmarks.weather [QUALITY]`."""

import statistics
import sys
import time
from contextlib import closing
from dataclasses import replace

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.world.weather import Weather
from tests.rigs.viewer import Viewer

ROUNDS = 30
WEATHERS = {
    "day": Weather(),
    "night": Weather.named("night"),
    "fog": Weather.named("day", "fog"),
    "rain": Weather.named("day", "rain"),
    "wet night": Weather.named("night", "rain"),
}


def frame_cpu_s(viewer: Viewer) -> float:
    """Of every thread, since software GL draws on several."""
    began = time.process_time()
    viewer.chase()
    return time.process_time() - began


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "low"
    print(f"{quality}, 1280x720: a frame's CPU time as a multiple of a clear day's")
    print("place     day, ms", *(f"{name:>9}" for name in list(WEATHERS)[1:]))
    with closing(Offscreen((16, 16))) as display:
        gpu = Gpu(display.context, QUALITIES[quality])
        for place in ("city", "forest"):
            state = Drive(at=place, autopilot=True).step(seconds=4)
            viewers = [Viewer(gpu, replace(state, weather=it), (1280, 720)) for it in WEATHERS.values()]
            rounds = [[frame_cpu_s(viewer) for viewer in viewers] for _ in range(ROUNDS)]
            day_ms = 1000 * statistics.median(row[0] for row in rounds)
            ratios = (statistics.median(row[i] / row[0] for row in rounds) for i in range(1, len(viewers)))
            print(f"{place:9} {day_ms:7.1f}", *(f"{ratio:9.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
