"""The examples run, and move when a phone tells them to."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.rigs.browser import chromium, open_page
from tests.rigs.desktop import Desktop
from tests.rigs.processes import Phone, wait_until

EXAMPLES = Path(__file__).parents[2] / "examples"


def drive_forward_and_right(hub, arrow_at):
    """The arrow starts pointing right, and y runs down the screen."""
    start = wait_until(arrow_at, 30, "the arrow")

    def moved(axis):
        now = arrow_at()
        return now and 20 < now[axis] - start[axis] < 250

    with Phone(hub) as phone:
        phone.hold(y=0.2)
        wait_until(lambda: moved(0), 30, "the arrow to go forward")
        assert abs(arrow_at()[1] - start[1]) < 2
        phone.hold(x=0.2, y=0.2)
        wait_until(lambda: moved(1), 30, "the arrow to turn right")
        phone.hold(held=["action"])
        wait_until(
            lambda: np.abs(np.subtract(arrow_at() or (0, 0), start)).max() < 25, 30, "the middle again"
        )


def test_the_python_example(hub):
    assert len((EXAMPLES / "arrow.py").read_text().splitlines()) < 40
    command = [sys.executable, EXAMPLES / "arrow.py", str(hub.address)]
    with Desktop() as desktop, subprocess.Popen(command, env=os.environ | desktop.env) as example:

        def arrow_at():
            rows, columns = np.nonzero((desktop.picture((0, 0, 800, 600)) == (255, 190, 60)).all(axis=2))
            return (columns.mean(), rows.mean()) if len(rows) > 300 else None

        try:
            desktop.focus("Arrow")
            drive_forward_and_right(hub, arrow_at)
        finally:
            example.kill()


def test_the_browser_example(hub):
    address = f"{(EXAMPLES / 'arrow.html').as_uri()}?hub={hub.address}"
    with chromium() as browser, open_page(browser, address) as page:

        def arrow_at():
            box = page.locator("#arrow").bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        page.get_by_text("(waiting)").wait_for()
        drive_forward_and_right(hub, arrow_at)
        hub.kill()
        page.get_by_text("(no hub)").wait_for()
