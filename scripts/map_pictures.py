"""Makes docs/pictures/maps.jpg from four files: `python -m scripts.map_pictures FILE@SECONDS...`."""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from scripts.pictures import take
from tests.rigs.processes import Hub, Phone


def main() -> None:
    sheet = Image.new("RGB", (1920, 1080))
    with tempfile.TemporaryDirectory() as folder, Hub() as hub, Phone(hub) as phone:
        phone.hold()
        for index, argument in enumerate(sys.argv[1:5]):
            file, _, seconds = argument.rpartition("@")
            path = Path(folder) / "picture.png"
            options = (
                "--world",
                Path(file).resolve(),
                "--autopilot",
                "--seconds",
                seconds,
                "--size",
                "960x540",
            )
            take(path, hub, "high", *options)
            with Image.open(path) as picture:
                sheet.paste(picture, (960 * (index % 2), 540 * (index // 2)))
    sheet.save(Path(__file__).parents[1] / "docs/pictures/maps.jpg", quality=85)


if __name__ == "__main__":
    main()
