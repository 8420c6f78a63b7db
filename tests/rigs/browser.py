"""Real Chromium, from the system's packages, driven by Playwright. It can reach only loopback."""

import contextlib
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.rigs.availability import require

expect.set_options(timeout=30_000)

PHONE = {
    "viewport": {"width": 844, "height": 390},
    "device_scale_factor": 1,
    "is_mobile": True,
    "has_touch": True,
}
_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost", "--no-proxy-server"]


@contextlib.contextmanager
def chromium(*flags):
    """A browser. Starting one takes a second or two, so share it in a fixture of module scope."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    require(path is not None, "Chromium (apt install chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*_FLAGS, *flags])
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def open_page(browser, url, script=None, **options):
    """A page in a profile of its own. A script error or a breach of the content policy fails the test.

    `options` are those of Playwright's `new_context`, such as `**PHONE` or `locale="es-ES"`. `script` runs
    before the page's own.
    """
    faults = []
    with browser.new_context(**{"locale": "en-GB", "ignore_https_errors": True, **options}) as context:
        context.set_default_timeout(30_000)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        yield page
    assert not faults, faults


class Fingers:
    """Touches that enter the browser as a screen's do, any number at once."""

    def __init__(self, page):
        self._page = page
        self._devtools = page.context.new_cdp_session(page)
        self._down = {}

    def press(self, finger, selector):
        """Puts a finger on the middle of an element."""
        box = self._page.locator(selector).bounding_box()
        self._down[finger] = {
            "id": finger,
            "x": box["x"] + box["width"] / 2,
            "y": box["y"] + box["height"] / 2,
        }
        self._send("touchStart", self._down.values())

    def slide(self, finger, right=0, down=0):
        self._down[finger]["x"] += right
        self._down[finger]["y"] += down
        self._send("touchMove", self._down.values())

    def lift(self, finger):
        self._send("touchEnd", [self._down.pop(finger)])

    def cancel(self):
        self._down.clear()
        self._send("touchCancel", [])

    def _send(self, kind, points):
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})
