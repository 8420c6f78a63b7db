import contextlib

import pytest

from anywheel_protocol import Client
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import Phone, wait_until


class Host:
    """A hub's host: their dashboards, a program that sees what the hub really did, and visitors."""

    def __init__(self, hub, browser, stack):
        self.hub, self._browser, self._stack = hub, browser, stack
        self.client = stack.enter_context(Client(hub.address))
        self.link = self.info()["dashboard"]
        self.origin, self.key = self.link.split("/dashboard#key=")

    def info(self):
        return self.client.command("info", timeout_s=20)

    def open(self, link=None, **options):
        options = {"viewport": {"width": 1366, "height": 1150}, **options}
        return self._stack.enter_context(open_page(self._browser, link or self.link, **options))

    def visitor(self, name, x=0.0, y=0.0):
        phone = self._stack.enter_context(Phone(self.hub, name))
        phone.hold(x, y)
        wait_until(lambda: all(each["samples"] for each in self.info()["sources"] if each["kind"] == "phone"))
        return phone


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def host_of(browser):
    """Starts that hub, and returns its Host."""
    with contextlib.ExitStack() as stack:
        yield lambda hub: Host(stack.enter_context(hub), browser, stack)
