"""Testing and setting a virtual wheel's force in Chromium."""

import tomllib
from pathlib import Path

from playwright.sync_api import expect

from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import wait_until


def test_a_reversed_wheel_is_found_out_cured_and_weakened(host_of):
    host = host_of(GamepadHub())
    hub, page = host.hub, host.open()
    card = page.locator('[data-card="forces"]')
    hub.order("fit_effects", "constant")
    wheel = hub.wheel("<b>Wheel</b>")
    expect(page.locator('[data-card="gamepads"]')).to_contain_text("Needs calibrating")
    expect(card).to_be_hidden()
    calibrate(hub, wheel)

    def try_it(sign, verdict):
        wheel.move(0, 0)
        hub.order("fit_motor", wheel.number, sign)
        card.get_by_role("button", name="Test the direction").click()
        expect(card).to_contain_text(f"<b>Wheel</b> {verdict}")
        wait_until(lambda: hub.order("felt")["constant"] == 0, what="the push to end")

    try_it(0, "did not move")
    try_it(-1, "turned left")
    card.get_by_role("button", name="Reverse the force").click()
    expect(card).to_contain_text("Test it again")
    expect(card.get_by_label("Reversed force")).to_be_checked()
    try_it(-1, "turned right, as it should")
    expect(card.get_by_role("button", name="Reverse the force")).to_be_hidden()

    card.get_by_label("Strength limit").fill("0.1")
    card.get_by_label("Tyres' pull").fill("1.5")
    wait_until(lambda: hub.ask("info")["shaping"]["gamepad"]["torque_gain"] == 1.5)
    expect(card).to_contain_text("150")
    card.get_by_role("button", name="Usual feel").click()
    expect(card.get_by_label("Tyres' pull")).to_have_value("1")
    wait_until(lambda: not hub.ask("info")["settings_file"]["saving"])
    saved = tomllib.loads(Path(hub.ask("info")["settings_file"]["path"]).read_text())["gamepad"]
    assert (saved["centring"], saved["torque_gain"], saved["invert_force"]) == (0.1, 1, True)
    wheel.unplug()
    expect(card).to_be_hidden()
