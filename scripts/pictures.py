"""Makes the simulator's pictures in docs/pictures: `python -m scripts.pictures [QUALITY [FOLDER]]`."""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.rigs.processes import Hub, Phone
from tests.rigs.simulator import run_anywheel

SECONDS_INTO_THE_DRIVE = {"city": 6.2, "forest": 17.0, "mountain": 41.5}
VISITORS = {"Fox": 0.45, "Otter": 0.5, "Heron": 0.3}


def take(path: Path, hub: Hub, quality: str, *options: object) -> None:
    common = ("--hub", hub.address, "--headless", "--frame-rate", 0.5, "--quality", quality)
    with tempfile.TemporaryDirectory() as folder:
        done = run_anywheel(folder, *common, "--screenshot", path.resolve(), *options)
    print(done.stderr or path)


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs" / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    with Hub() as hub:
        for place, seconds in SECONDS_INTO_THE_DRIVE.items():
            for camera in ("chase", "cockpit"):
                options = ("--autopilot", "--at", place, "--camera", camera, "--seconds", seconds)
                take(folder / f"{place}-{camera}.jpg", hub, quality, *options)
    with Hub("--seats", 4) as hub, ExitStack() as stack:
        for name, throttle in VISITORS.items():
            stack.enter_context(Phone(hub, name)).hold(y=throttle)
        take(folder / "open-day.jpg", hub, quality, "--at", "forest", "--seconds", 2.5)


if __name__ == "__main__":
    main()
