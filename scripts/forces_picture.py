"""Makes docs/pictures/forces.png: `python -m scripts.forces_picture [FILE [LOCALE]]`."""

import sys

from tests.rigs.browser import chromium, open_page
from tests.rigs.gamepads import GamepadHub, calibrate


def main(path: str = "docs/pictures/forces.png", locale: str = "en") -> None:
    with GamepadHub() as hub, chromium() as browser:
        wheel = hub.wheel("Racing Wheel")
        calibrate(hub, wheel)
        hub.order("fit_effects", "constant")
        hub.order("fit_motor", wheel.number, -1)
        size = {"width": 1366, "height": 1150}
        with open_page(browser, hub.ask("info")["dashboard"], viewport=size, locale=locale) as page:
            card = page.locator('[data-card="forces"]')
            card.locator('[data-part="test"]').click()
            card.locator('[data-verdict="reversed"]').wait_for()
            card.screenshot(path=path)


if __name__ == "__main__":
    main(*sys.argv[1:])
