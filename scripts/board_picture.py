"""Makes docs/pictures/own-board.png: `python -m scripts.board_picture`."""

import contextlib
import tempfile
from pathlib import Path

from anywheel_protocol import Client
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.usb_hub import PRINTER, UNO, usb_hub

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory())))
        uno = stack.enter_context(SerialLine(Path("COM5")))
        uno.hold(b"wheel:512,gas:800,dist:37,b1:1\r\n")
        hub = stack.enter_context(
            usb_hub({uno.path: UNO, Path("COM7"): PRINTER}, env={"PYTHONPATH": str(ROOT)})
        )
        client = stack.enter_context(Client(hub.address))
        wait_until(lambda: client.command("info", 10)["boards"])
        client.command("choose_board", 10, board="COM5", use=True)
        link, browser = client.command("info", 10)["dashboard"], stack.enter_context(chromium())
        page = stack.enter_context(open_page(browser, link, viewport={"width": 1366, "height": 1400}))
        page.wait_for_selector(".source :text('Hz')")
        top, bottom = (page.locator(it).bounding_box() for it in ("[data-card=boards]", ".source"))
        clip = top | {"height": bottom["y"] + bottom["height"] + 8 - top["y"]}
        page.screenshot(path=ROOT / "docs/pictures/own-board.png", clip=clip)


if __name__ == "__main__":
    main()
