"""Sets Kivy up, which must happen before anything else imports it, and starts the app."""

import os
from pathlib import Path

from anywheel_phone.address import HubAddress
from anywheel_phone.device import Device
from anywheel_phone.remote import Remote

ICON = Path(__file__).parent / "pictures" / "icon.png"


class NoWindow(Exception):
    """Kivy could not open a window."""


def open_window(size: tuple[int, int] | None) -> None:
    """A size makes it a desktop's window; without one it is a phone's whole screen."""
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1")
    if size:
        os.environ.setdefault("KIVY_NO_CONSOLELOG", "1")
        os.environ.setdefault("KIVY_LOG_MODE", "MIXED")  # leaves stderr alone
        os.environ.setdefault("KIVY_WINDOW", "sdl2")  # its X11 fallback ends the process when it fails
    from kivy.config import Config

    Config.set("kivy", "exit_on_escape", "0")
    Config.set("graphics", "allow_screensaver", "0")  # on Android, SDL makes this FLAG_KEEP_SCREEN_ON
    if size:
        Config.set("graphics", "width", size[0])
        Config.set("graphics", "height", size[1])
        Config.set("input", "mouse", "mouse,disable_multitouch")
        Config.remove_option("input", "%(name)s")  # it would read a laptop's touchpad as a touch screen
    from kivy.core.window import Window

    if Window is None:
        raise NoWindow


def run(
    device: Device, size: tuple[int, int] | None = None, hub: HubAddress | None = None, code: str = ""
) -> None:
    open_window(size)
    from anywheel_phone.ui.app import PhoneApp

    remote = Remote(device)
    try:
        PhoneApp(remote, hub, code, icon=str(ICON)).run()
    finally:
        remote.close()
