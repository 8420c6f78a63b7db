"""The lesson in Chromium, beside a real hub and a serial line that plays right and wrong programs."""

import contextlib
import http.client
import json
import re
import urllib.request

import pytest
from playwright.sync_api import expect

from anywheel_protocol import Client, Feedback
from tests.rigs.browser import chromium, open_page
from tests.rigs.network import add_address, private_network
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def line(tmp_path):
    with SerialLine(tmp_path / "board") as plugged:
        yield plugged


@pytest.fixture
def hub(line, tmp_path):
    # The page forgets what a lost board has done, so a hiccup of the test's own line must not lose it.
    (tmp_path / "hub.toml").write_text("[microbit]\nlost_after_s = 2\n")
    with Hub("--serial", line.path, "--settings", tmp_path / "hub.toml") as running:
        yield running


def link(hub):
    return wait_until(lambda: re.search(r"http://\S+/lesson", hub.output), what="the lesson's address")[0]


def numbers(tilt, buttons):
    """As "serial write numbers" sends them."""
    return f"{tilt},{buttons}{' ' * 30}\r\n".encode()


@pytest.mark.parametrize(
    ("locale", "block", "other", "other_block"),
    [
        ("en-GB", "serial write numbers", "Español", "serial escribir números"),
        ("es-ES", "serial escribir números", "English", "serial write numbers"),
    ],
)
def test_a_learner_follows_it_to_the_end(browser, line, hub, locale, block, other, other_block):
    line.unplug()
    with open_page(browser, link(hub), locale=locale) as page, Client(hub.address) as car:
        expect(page.locator("#live")).to_have_attribute("data-state", "unplugged")
        line.plug()
        expect(page.locator("[name=plugged]")).to_be_checked()
        expect(page.locator("#send figure")).to_contain_text(block)
        expect(page.locator("#buttons figure")).not_to_contain_text(block)
        assert not re.search(r"\*|\[\w+\||\b[a-z]+\.(title|idea|\d)", page.inner_text("main"))
        for box in page.locator("input:enabled").all():
            box.check()
        expect(page.locator(".step.done")).to_have_count(5)

        for tilt, buttons, check in [
            (0, 0, "fast"),
            (-700, 0, "left"),
            (700, 0, "right"),
            (8, -1, "a"),
            (8, 1, "b"),
        ]:
            expect(page.locator(f"[name={check}]")).not_to_be_checked()
            line.hold(numbers(tilt, buttons))
            expect(page.locator(f"[name={check}]")).to_be_checked()
            expect(page.locator("[data-part=tilt]")).to_have_text(str(tilt))
        expect(page.locator("#finished")).to_be_hidden()
        wait_until(
            lambda: car.send(Feedback(seat=0, speed_mps=9.0)) or page.is_visible("#finished"),
            30,
            "the last tick",
        )

        page.get_by_role("button", name=other).click()
        expect(page.locator("#send figure")).to_contain_text(other_block)
        expect(page.locator(".step.done")).to_have_count(7)
        line.hold(b"")
        expect(page.locator("#live")).to_have_attribute("data-state", "silent")
        page.click("#again")
        expect(page.locator(".step.done")).to_have_count(0)


def test_a_wrong_program_gets_a_hint_that_goes_once_it_is_mended(browser, line, hub):
    with open_page(browser, link(hub)) as page:
        hints = page.locator("[data-part=hints]")
        expect(hints).to_contain_text("normal until step 6")
        line.hold(b"5120" * 4)
        expect(hints).to_contain_text("never end")
        line.hold(numbers(0, 512))
        expect(hints).to_contain_text("Send the tilt first")
        line.hold(b"")

        def send_slowly():
            line.write(numbers(16, 0))
            page.wait_for_timeout(400)
            return "steering lags" in hints.inner_text()

        wait_until(send_slowly, 30, "the hint for a slow program")
        expect(page.locator("[name=fast]")).not_to_be_checked()
        line.hold(numbers(300, 0))  # short of an end, or a hint would soon ask for the other end
        expect(hints).to_contain_text("The buttons have always said 0")
        line.hold(numbers(0, 1))
        expect(hints).to_be_empty()
        hub.stop()
        expect(hints).to_contain_text("Start anywheel again")


class Learner:
    """The page with a clock that the test can put forward, and a board that plays any program."""

    def __init__(self, page, line):
        self.page, self.line = page, line
        self.hints = page.locator("[data-part=hints]")

    def sends(self, tilt, buttons):
        self.line.hold(numbers(tilt, buttons))
        expect(self.page.locator("#live dd").first).to_have_text(str(tilt))
        expect(self.page.locator("[data-part=buttons]")).to_have_text(str(buttons))

    def waits(self, seconds):
        self.page.evaluate("seconds => { window.skippedMs += 1000 * seconds }", seconds)

    def ticked(self):
        names = self.page.locator("#download :checked").evaluate_all("boxes => boxes.map(box => box.name)")
        return set(names) - {"lines", "fast"}


@pytest.fixture
def learner(browser, line, hub):
    clock = """window.skippedMs = 0;
        const now = performance.now.bind(performance);
        performance.now = () => now() + window.skippedMs;"""
    with open_page(browser, link(hub), clock) as page:
        expect(page.locator("[name=plugged]")).to_be_checked()
        yield Learner(page, line)


def test_wrong_programs_tick_nothing_get_their_hint_and_are_not_congratulated(learner, hub):
    page = learner.page
    for tilt in (980, 948, 1012):  # the y axis of an upright board
        learner.sends(tilt, 0)
    learner.waits(9)
    expect(learner.hints).to_contain_text("The tilt has hardly changed")
    for tilt in (100, 980):  # laid down, and picked up
        learner.sends(tilt, 0)
    expect(learner.hints).to_contain_text("never below -400")
    for buttons in (1, 0, 1):  # A, then B, with the same block under both
        learner.sends(980, buttons)
    expect(learner.hints).to_contain_text("change buttons by -1")
    assert learner.ticked() == set()

    page.locator("input:enabled").evaluate_all("boxes => boxes.forEach(box => box.click())")
    with Client(hub.address) as car:
        wait_until(lambda: car.send(Feedback(seat=0, speed_mps=9.0)) or page.is_visible("#drive.done"), 30)
    expect(page.locator("#nearly a")).to_have_text(["Put it on the board"])
    expect(page.locator("#finished")).to_be_hidden()

    learner.sends(-700, -1)
    assert learner.ticked() == {"left", "right", "a", "b"}
    expect(learner.hints).to_be_empty()
    expect(page.locator("#finished")).to_be_visible()
    expect(page.locator("#nearly")).to_be_hidden()

    page.click("#again")
    for tilt in (-1000, -390, -410, 0, -1000):  # the z axis of a board that starts on the table
        learner.sends(tilt, -1)
    expect(learner.hints).to_contain_text("never above 400")
    assert learner.ticked() == set()


def test_a_hint_does_not_outlast_its_program(learner):
    def has_gone(text):
        """With 3 s skipped, a hint that lingered for 15 s would still be there after 10 s more."""
        learner.waits(3)
        expect(learner.hints).not_to_contain_text(text, timeout=10_000)

    learner.line.hold(b"5120" * 4)
    expect(learner.hints).to_contain_text("never end")
    learner.line.hold(numbers(0, 512))
    expect(learner.hints).to_contain_text("Send the tilt first")
    has_gone("never end")
    learner.line.hold(b"")
    has_gone("Send the tilt first")
    learner.line.write(b"Traceback (most recent call last):\r\n")
    expect(learner.hints).to_contain_text("stopped with an error")
    learner.sends(0, 0)
    learner.line.hold(b"")
    has_gone("stopped with an error")
    expect(learner.hints).to_contain_text("normal until step 6")


def test_the_live_values_tell_of_microbits_and_nothing_else(line, hub):
    line.hold(numbers(512, 1))
    with Client(hub.address) as client:
        wait_for_seat(client, kind="microbit", status="live")
        key = client.command("info", timeout_s=20)["dashboard"].partition("#key=")[2]
    with Phone(hub, "Blue") as phone:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        text = direct.open(f"{link(hub)}/live?lang=nonsense", timeout=30).read().decode()
    [board] = json.loads(text)["boards"]
    assert (board["tilt"], board["buttons"]) == (512, 1)
    assert not [
        secret for secret in (key, phone.token, "Blue", f'"{hub.code}"', str(line.path)) if secret in text
    ]


def test_another_machine_gets_the_lesson_but_not_the_live_values():
    def status(hub, path):
        neighbour = http.client.HTTPConnection("127.0.0.1", hub.port, 30, source_address=("10.9.0.2", 0))
        with contextlib.closing(neighbour):
            neighbour.request("GET", path)
            return neighbour.getresponse().status

    with private_network():
        add_address("10.9.0.2")
        with Hub() as hub:
            assert (status(hub, "/lesson"), status(hub, "/lesson/live")) == (200, 403)
