"""Makes docs/pictures/outputs.png: `python -m scripts.outputs_picture`."""

from anywheel_protocol import Client
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import Hub
from tests.rigs.udp_reader import UdpReader


def main() -> None:
    with (
        UdpReader() as osc,
        UdpReader() as gauge,
        Hub("--osc", osc.address, "--outgauge", gauge.address) as hub,
        Client(hub.address) as client,
        chromium() as browser,
        open_page(browser, client.command("info", 20)["dashboard"]) as page,
    ):
        card = page.locator('[data-card="outputs"]')
        card.locator('[data-status="on"]').nth(1).wait_for()
        card.screenshot(path="docs/pictures/outputs.png")


if __name__ == "__main__":
    main()
