"""Makes docs/pictures/second-task.jpg: `python -m scripts.second_task_picture [QUALITY [FILE]]`."""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.rigs.processes import Hub
from tests.rigs.simulator import run_anywheel

TASK = ("--task", "car-following", "--secondary", "drt", "--camera", "cockpit", "--simulate", "0,0.3")
HIDDEN = ("--hide", "device", "--hide", "count", "--hide", "map")
MOMENTS_S = (0.5, 8.25)
"""The instructions, and the first stimulus."""


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    path = Path(
        sys.argv[2] if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs/pictures/second-task.jpg"
    )
    shown = (
        "--headless",
        "--size",
        "1280x720",
        "--quality",
        quality,
        "--frame-rate",
        "4",
        "--screenshot",
        "it.png",
    )
    sheet = Image.new("RGB", (1280, 360))
    with Hub() as hub, tempfile.TemporaryDirectory() as folder:
        for index, seconds in enumerate(MOMENTS_S):
            when = ("--hub", hub.address, "--seconds", str(seconds))
            run_anywheel(Path(folder), "drive", *TASK, *HIDDEN, *shown, *when).check_returncode()
            with Image.open(Path(folder, "it.png")) as picture:
                sheet.paste(picture.reduce(2), (640 * index, 0))
    sheet.save(path, quality=90)


if __name__ == "__main__":
    main()
