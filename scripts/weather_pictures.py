"""Makes docs/pictures/weather.jpg: `python -m scripts.weather_pictures`."""

import tempfile
from pathlib import Path

from PIL import Image

from scripts.pictures import take
from tests.rigs.processes import Hub

SIZE = (960, 540)
SCENES = (
    "--at mountain --seconds 30 --time dusk",
    "--at city --seconds 8 --time night --weather rain --traffic busy",
    "--at city --seconds 8 --weather fog --traffic busy",
    "--at forest --seconds 8 --time night --camera cockpit",
)


def main() -> None:
    width, height = SIZE
    sheet = Image.new("RGB", (2 * width, 2 * height))
    with tempfile.TemporaryDirectory() as folder, Hub() as hub:
        for index, scene in enumerate(SCENES):
            path = Path(folder) / "picture.png"
            take(path, hub, "high", "--autopilot", "--size", f"{width}x{height}", *scene.split())
            with Image.open(path) as picture:
                sheet.paste(picture, (width * (index % 2), height * (index // 2)))
    sheet.save(Path(__file__).parents[1] / "docs/pictures/weather.jpg", quality=88)


if __name__ == "__main__":
    main()
