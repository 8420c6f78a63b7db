"""Makes the pictures in docs/pictures: `python scripts/pictures.py [QUALITY [FOLDER]]`."""

import subprocess
import sys
from pathlib import Path

SECONDS_INTO_THE_DRIVE = {"city": 6.2, "forest": 17.0, "mountain": 40.0}


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs" / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    for place, seconds in SECONDS_INTO_THE_DRIVE.items():
        for camera in ("chase", "cockpit"):
            path = folder / f"{place}-{camera}.jpg"
            options = {
                "at": place,
                "camera": camera,
                "quality": quality,
                "seconds": seconds,
                "screenshot": path,
            }
            options |= {"frame-rate": 0.5, "port": 18800, "bind": "127.0.0.1"}
            flags = [f"--{name}={value}" for name, value in options.items()]
            subprocess.run(
                [sys.executable, "-m", "anywheel", "--headless", "--autopilot", *flags], check=True
            )
            print(path)


if __name__ == "__main__":
    main()
