"""Makes docs/pictures/dashboard.jpg, while a heat is called: `python -m scripts.dashboard_picture`."""

from contextlib import ExitStack
from pathlib import Path

from anywheel_protocol import Client
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import Hub, Phone, wait_until
from tests.rigs.rounds import LiveRounds

PICTURE = Path(__file__).resolve().parents[1] / "docs/pictures/dashboard.jpg"
FIRST_HEAT = {"Ana": 56.42, "Omar": 58.07, "Mei": 61.9, "Leo": 66.31}
WAITING = ("Sam", "Iris", "Noah", "Zoe", "Ben", "Lucy")


def main() -> None:
    with ExitStack() as stack:
        hub = stack.enter_context(Hub("--advertise", "192.168.1.20", "--code", "482913"))
        link = stack.enter_context(Client(hub.address)).command("info", 10)["dashboard"]
        browser, size = stack.enter_context(chromium()), {"width": 1366, "height": 1400}
        page = stack.enter_context(open_page(browser, link, viewport=size))
        rounds = stack.enter_context(LiveRounds(hub, seats=len(FIRST_HEAT)))
        phones = [stack.enter_context(Phone(hub, name)) for name in (*FIRST_HEAT, *WAITING)]
        for count, phone in enumerate(phones, 1):
            phone.hold()
            wait_until(lambda count=count: page.locator(".source :text('Hz')").count() == count)
        rounds.hold()
        rounds.finish(*FIRST_HEAT.values())
        for phone in phones[len(FIRST_HEAT) :][:3]:
            phone.hold(y=0.8)
        page.wait_for_selector("text=1:06.31")
        last = page.locator("[data-card=sources]").bounding_box()
        page.screenshot(
            path=PICTURE, quality=85, clip=size | {"x": 0, "y": 0, "height": last["y"] + last["height"] + 8}
        )


if __name__ == "__main__":
    main()
