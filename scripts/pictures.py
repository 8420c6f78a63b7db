"""Makes most of docs/pictures: `python -m scripts.pictures [QUALITY [FOLDER]]`."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image

from anywheel_protocol import Client, Feedback
from tests.rigs.browser import PHONE, Fingers, chromium, open_page
from tests.rigs.desktop import Desktop
from tests.rigs.monado import Monado
from tests.rigs.processes import ANYWHEEL, Hub, Phone, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import Simulator, run_anywheel
from tests.rigs.vr_driver import VrDriver

SECONDS_INTO_THE_DRIVE = {"city": 9.0, "forest": 17.0, "mountain": 44.5}
PIECES = "<2,1,1><2,1,4><1,1,7><1,1,1><4,3,3><5,2,5><4,1,2><2,2,1><1,1,2><2,2,7><5,2,5><2,2,8><4,1,3>"
OTHER_SCENES = {
    "crane": ("--seconds", 4),
    "rover": ("--seconds", 9, "--program", "line-follower"),
    "ball": ("--seconds", 4),
    "blocks": ("--seconds", 66.4, "--pieces", PIECES),
}
RECORDING = Path(__file__).resolve().parents[1] / "tests/data/recordings/drive-version-1.awr"
VISITORS = {"Fox": 0.45, "Otter": 0.5, "Heron": 0.3, "Lynx": 0.0, "Hare": 0.0, "Wren": 0.0}


def take(path: Path, hub: Hub, quality: str, *options: object, scene: str = "drive") -> None:
    common = ("--hub", hub.address, "--headless", "--frame-rate", 0.5, "--quality", quality)
    with tempfile.TemporaryDirectory() as folder:
        done = run_anywheel(folder, scene, *common, "--screenshot", path.resolve(), *options)
    print(done.stderr or path)


def take_open_day(path: Path, quality: str) -> None:
    """Three drive, the fourth is being called, and two wait."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder, "hub.toml").write_text("[seats]\nturn_s = 180\ncall_s = 60\n")
        hub = stack.enter_context(Hub("--seats", 4, "--settings", Path(folder, "hub.toml")))
        for name, throttle in VISITORS.items():
            stack.enter_context(Phone(hub, name)).hold(y=throttle)
        take(path, hub, quality, "--at", "forest", "--seconds", 2.5)


def take_menu(path: Path, quality: str) -> None:
    """A race for four, of whom three have come, with the row of worlds open."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder, "menu.json").write_text('{"version": 1, "choices": {"game": "race", "players": 4}}')
        hub, desktop = stack.enter_context(Hub("--seats", 4)), stack.enter_context(Desktop())
        for name in list(VISITORS)[:3]:
            stack.enter_context(Phone(hub, name)).hold()
        options = (f"--hub={hub.address}", f"--quality={quality}", "--size=1280x720", "--frame-rate=2")
        command = [*ANYWHEEL, "menu", *options, "--seconds=6", f"--screenshot={path.resolve()}"]
        with subprocess.Popen(command, env=isolated_env(folder) | desktop.env):
            desktop.focus("Anywheel")
            desktop.xdotool("key", "Right", "Right", "Up")


def take_phone_page(path: Path) -> None:
    with Hub() as hub, Client(hub.address) as client, chromium() as browser, Phone(hub) as waiting:
        client.command("set_turn", seconds=120, timeout_s=10)
        with open_page(browser, f"http://127.0.0.1:{hub.port}/?code={hub.code}", **PHONE) as page:
            page.wait_for_selector("[data-prompt=start]")
            Fingers(page).press(0, "#go")
            waiting.hold()
            page.wait_for_selector("text=left in your turn")
            wait_until(lambda: client.send(Feedback(0, 23.0)) or page.inner_text("#figure") != "0")
            page.screenshot(path=path, quality=90)


def take_in_vr(path: Path) -> None:
    """This needs the tests' Monado, and root."""
    options = ("--camera", "vr", "--size", "160x90", "--quality", "low", "--at", "forest", "--no-vignette")
    with (
        Monado(scale=110) as monado,
        Hub() as hub,
        Client(hub.address) as client,
        Simulator(hub.address, *options, world="valley", prefix=monado.prefix, env=monado.env) as simulator,
    ):
        monado.eyes()
        driver = VrDriver(monado, client)
        driver.grab()
        driver.turn(-25)
        driver.set("right", trigger=0.5)
        wait_for_seat(client, throttle=0.5)
        simulator.wait_for(lambda row: row["speed_mps"] > 4, "the car to move")
        Image.fromarray(np.hstack(monado.eyes()).astype(np.uint8)).save(path, quality=92)


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs" / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    with Hub() as hub:
        for place, seconds in SECONDS_INTO_THE_DRIVE.items():
            for camera in ("chase", "cockpit"):
                options = ("--autopilot", "--at", place, "--camera", camera, "--seconds", seconds)
                take(folder / f"{place}-{camera}.jpg", hub, quality, *options)
        for scene, arguments in OTHER_SCENES.items():
            take(folder / f"{scene}.jpg", hub, quality, *arguments, scene=scene)
    take_open_day(folder / "open-day.jpg", quality)
    take_menu(folder / "menu.jpg", quality)
    take_phone_page(folder / "phone-page.jpg")
    moment = ("--from", 0.6, "--seconds", 0.15, "--frame-rate", 20, "--headless", "--quality", quality)
    with tempfile.TemporaryDirectory() as scratch:
        run_anywheel(scratch, "replay", RECORDING, *moment, "--screenshot", folder.resolve() / "replay.jpg")
    take_in_vr(folder / "vr.jpg")


if __name__ == "__main__":
    main()
