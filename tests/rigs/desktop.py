"""A real X server with no screen, and real key presses in it."""

import os
import shutil
import subprocess

import numpy as np
from PIL import ImageGrab

from tests.rigs.availability import require
from tests.rigs.processes import wait_until


class Desktop:
    def __init__(self, size="1280x720", server=("Xvfb",)):
        require(all(map(shutil.which, ("Xvfb", "xdotool"))), "Xvfb and xdotool")
        self._size = size
        self._command = server

    def __enter__(self):
        read_end, write_end = os.pipe()
        options = [
            "-displayfd",
            str(write_end),
            "-screen",
            "0",
            f"{self._size}x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]
        self._server = subprocess.Popen(
            [*self._command, *options], pass_fds=[write_end], stderr=subprocess.DEVNULL
        )
        os.close(write_end)
        with os.fdopen(read_end) as announced:
            self.name = ":" + announced.readline().strip()
        assert self.name != ":", "Xvfb did not start"
        # Tests are silent: OpenAL plays to nowhere, and PulseAudio, which is tried next, has no server.
        self.env = {"DISPLAY": self.name, "ALSOFT_DRIVERS": "null", "PULSE_SERVER": f"unix:{os.devnull}"}
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.wait()

    def xdotool(self, *args):
        command = ["xdotool", *map(str, args)]
        return subprocess.run(
            command, env=os.environ | self.env, capture_output=True, text=True, timeout=20
        ).stdout

    def focus(self, title):
        """Waits for a window, moves it to the top left and gives it the keyboard."""
        found = wait_until(
            lambda: self.xdotool("search", "--onlyvisible", "--name", title), 60, f"a window {title}"
        )
        window = found.split()[0]
        self.xdotool("windowmove", window, 0, 0, "windowfocus", "--sync", window)
        return window

    def picture(self, box=None):
        return np.asarray(ImageGrab.grab(box, xdisplay=self.name).convert("RGB")).astype(int)
