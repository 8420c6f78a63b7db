"""A heat on the controller page, in real Chromium against a real hub."""

import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from anywheel_protocol.phone_messages import PhoneResult, PhoneRound, PhoneStatus
from tests.hub.web.test_controller_page import CUT_LINES, RECORD_SAMPLES, SCREENS, controller
from tests.rigs.browser import Fingers, chromium
from tests.rigs.processes import wait_for_seat
from tests.rigs.rounds import LiveRounds


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_a_thumb_that_drives_through_the_finish_gets_the_result_and_the_question(browser, hub, client):
    with LiveRounds(hub) as rounds, controller(browser, hub) as page:
        page.wait_for_selector("text=Your race: push Go")
        Fingers(page).press(0, "#go")
        page.wait_for_selector("[data-stage=ready]")
        rounds.hold(go_in_s=1.9)
        page.wait_for_selector("#lights[data-lit='2']")
        rounds.finish(62.359)
        expect(page.locator("#result dd")).to_have_text(["1st", "1:02.35", "1st"], timeout=30_000)
        expect(page.locator("#again-yes")).to_be_enabled(timeout=30_000)
        assert client.latest().seat(0).source is None
        page.click("#again-yes")
        wait_for_seat(client, name="Panda", called=False)
        expect(page.locator("#result")).to_be_hidden(timeout=30_000)


@pytest.mark.parametrize("locale", ["en-GB", "es-ES"])
def test_nothing_is_cut_on_a_small_screen(browser, hub, locale):
    def status(prompt, seat=None, result=None, **heat):
        heat = PhoneRound(**{"held": False, "final": False} | heat)
        names = {"name": "Panda" if result else "Maximiliana Fernández", "short_name": "Panda"}
        place = None if prompt == "join" or seat else 28
        whole = PhoneStatus(seat, place, None, 0, 30, 0, 1, prompt, 18, round=heat, result=result, **names)
        return to_builtins(whole)

    result = PhoneResult(3, True, 2, 8, 112.5, 101.25, 128, 130, False)
    statuses = [
        *(status("wait", rounds_ahead=ahead) for ahead in (0, 1, 12)),
        *(status("start", 6, final=final) for final in (False, True)),
        status("drive", 6, starts_in_s=12),
        status("drive", 6, held=True, go_in_s=2),
        status("missed", rounds_ahead=0),
        status("join"),
        status("join", result=result),
    ]
    sticks_out = """() => [...result.querySelectorAll("h1, dd, dt, button")].filter((each) => {
        const box = each.getBoundingClientRect();
        return box.top < 0 || box.bottom > innerHeight || each.scrollWidth > each.clientWidth;
    }).map((each) => each.textContent)"""
    with controller(browser, hub, RECORD_SAMPLES, locale=locale) as page:
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            both = f"(statuses) => [...({CUT_LINES})(statuses), ...({sticks_out})()]"
            assert page.evaluate(both, statuses) == [], (width, height)
