"""Takes the manual's picture of the scene that `anywheel new scene` writes."""

import tempfile
from pathlib import Path

from anywheel.new_plugin import write_package
from tests.rigs.plugins import install
from tests.rigs.processes import Hub, Phone
from tests.rigs.simulator import run_anywheel

PICTURE = Path(__file__).resolve().parents[1] / "docs/pictures/own-scene.jpg"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Hub() as hub, Phone(hub) as phone:
        site = Path(folder, "site")
        write_package("scene", "boat-race", site)
        env = install(site, scenes={"boat-race": "anywheel_boat_race:SCENE"})
        phone.hold(x=0.25, y=1)
        options = (
            "--headless",
            "--quality=high",
            "--frame-rate=4",
            "--seconds=1.25",
            f"--screenshot={PICTURE}",
        )
        print(run_anywheel(folder, "boat-race", "--hub", hub.address, *options, env=env).stderr or PICTURE)


if __name__ == "__main__":
    main()
