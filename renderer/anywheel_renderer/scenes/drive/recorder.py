"""Records a drive."""

from pathlib import Path

from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.shell.attendant import Attendant


class Recorder(Attendant):
    def __init__(self, path: Path, drive: Drive, options: DriveOptions) -> None:
        raise NotImplementedError
