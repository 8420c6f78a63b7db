import pytest
from playwright.sync_api import expect

from tests.hub.test_boards import LINE, VALUES, misread, speed_of
from tests.rigs.processes import wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.usb_hub import PRINTER, UNO, usb_hub


@pytest.mark.long
def test_a_host_uses_an_arduino_mends_its_baud_rate_and_ignores_a_printer(host_of, tmp_path):
    with SerialLine(tmp_path / "COM5") as uno, SerialLine(tmp_path / "COM7") as printer:
        uno.hold(misread(LINE, 9600, 115200))
        host = host_of(usb_hub({uno.path: UNO, printer.path: PRINTER}))
        page = host.open()
        board, other = page.locator(".serial-board").nth(0), page.locator(".serial-board").nth(1)
        source = page.locator(".source")
        expect(board).to_contain_text("Not opened")
        board.get_by_role("button", name="Use", exact=True).click()
        expect(page.locator("#question")).to_contain_text("3D printer")
        page.screenshot(path=tmp_path / "offered.png")
        assert speed_of(uno) == 38400
        page.locator("#question [data-part=yes]").click()
        expect(source).to_contain_text("Arduino Uno: its bytes are rubbish at 115200 baud")
        page.screenshot(path=tmp_path / "rubbish.png")

        board.get_by_label("Baud rate").select_option("9600")
        wait_until(lambda: speed_of(uno) == 9600)
        uno.hold(LINE)
        wait_for_seat(host.client, channels=VALUES)
        expect(source.locator(".channels li")).to_have_text(["wheel512", "gas800", "dist37", "b11"])
        expect(source).not_to_contain_text("rubbish")
        expect(source).not_to_contain_text("micro:bit")
        page.screenshot(path=tmp_path / "used.png")
        narrow = host.open(locale="es-ES", viewport={"width": 390, "height": 1150})
        expect(narrow.locator(".serial-board").first).to_contain_text("En uso")
        narrow.screenshot(path=tmp_path / "narrow.png")
        assert narrow.evaluate("document.documentElement.scrollWidth") <= 390

        other.get_by_role("button", name="Ignore").click()
        expect(other).to_contain_text("never opens it")
        board.get_by_role("button", name="Free for an upload").click()
        wait_for_seat(host.client, status="lost")
        board.get_by_role("button", name="Read again").click()
        wait_for_seat(host.client, channels=VALUES)
        board.get_by_role("button", name="Stop using").click()
        expect(source.locator(".channels li")).to_have_count(0)
        assert speed_of(printer) == 38400
