"""`anywheel demo`: a short drive with no display, from a script through a hub to a picture."""

import threading
from pathlib import Path
from typing import Annotated

import typer

from anywheel.local_hub import free_port, local_hub
from anywheel_plumbing.standard_output import is_standard_output
from anywheel_protocol import Address, Client, Sample
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.outputs import check_files

_SECONDS = 5.0
_THROTTLE = 0.6


def _press_throttle(address: Address, done: threading.Event) -> None:
    with Client(address) as client:
        seq = 0
        while not done.wait(0.02):
            seq += 1
            client.send(Sample("script", "demo", seq, y=_THROTTLE))


def demo(
    picture: Annotated[Path, typer.Argument(help="Where to save the last frame.")] = Path(
        "anywheel-demo.png"
    ),
) -> None:
    """Drive for five seconds offscreen, through a hub, and save a picture."""
    from anywheel_renderer.scenes.drive.start import prepare
    from anywheel_renderer.shell.options import ShellOptions

    check_files({}, {"the picture": picture})
    done = threading.Event()
    with local_hub(free_port(), ["--bind=127.0.0.1", "--no-usb"]) as hub:
        options = ShellOptions(
            hub.address, headless=True, quality="medium", seconds=_SECONDS, screenshot=picture
        )
        run = prepare(options, DriveSpec())
        hub.wait()
        script = threading.Thread(target=_press_throttle, args=(hub.address, done))
        script.start()
        try:
            stats = run()
        finally:
            done.set()
            script.join()
    print(f"A script drove the car {stats['distance_m']:.0f} m through the hub, offscreen.")
    if not is_standard_output(picture):
        print(f"The picture is in {picture.resolve()}")
