"""The real Kivy app as a process on a desktop. Calling it gives an order to phone_app_driver.py."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

from tests.rigs.availability import require
from tests.rigs.processes import isolated_env, wait_until


class PhoneApp:
    def __init__(self, desktop, folder, hub=None, language="en", size=(480, 240), search_port=None, env=None):
        require(importlib.util.find_spec("kivy") is not None, "Kivy")
        port, code = (hub.port, hub.code) if hub else (None, "")
        self._options = json.dumps([str(folder), language, size, search_port, port, code])
        self._env = isolated_env(folder) | desktop.env | (env or {})
        self._log = Path(folder, "app.txt")

    def __enter__(self):
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("phone_app_driver.py"), self._options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self._env,
                text=True,
            )
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def __call__(self, *order):
        print(json.dumps(order), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, f"The app exited:\n{self._log.read_text()}"
        return json.loads(answer)

    def wait_for_text(self, part):
        return wait_until(
            lambda: next((text for text in self("texts") if part in text), None), 30, repr(part)
        )

    def type(self, keys):
        for key in keys:
            self("tap", key)


def focus_app(desktop):
    """As `Desktop.focus`, but by class: xdotool sees no name on Kivy's window."""
    found = wait_until(
        lambda: desktop.xdotool("search", "--onlyvisible", "--class", "."), 60, "the app's window"
    )
    desktop.xdotool("windowmove", found.split()[0], 0, 0, "windowfocus", "--sync", found.split()[0])
