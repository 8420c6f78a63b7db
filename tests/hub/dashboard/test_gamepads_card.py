"""Calibrating a virtual wheel in Chromium."""

from playwright.sync_api import expect
from pytest import approx

from tests.rigs.gamepads import GamepadHub, poses
from tests.rigs.processes import wait_for_seat, wait_until


def test_a_wheel_is_calibrated_ranged_tuned_and_forgotten(host_of):
    host = host_of(GamepadHub())
    page = host.open()
    card = page.locator('[data-card="gamepads"]')

    def press(name):
        card.get_by_role("button", name=name, exact=True).click()

    expect(card).to_contain_text("Plug in a gamepad")
    wheel, pedals = host.hub.wheel("<b>Wheel</b>", axes=1), host.hub.pedals()
    expect(page.locator(".source").first).to_contain_text("<b>Wheel</b> needs calibrating")
    press("Calibrate")
    press("Next")
    expect(card).to_contain_text("The wheel has not moved")
    for number, _ in enumerate(poses(wheel, (pedals, 0, 1, -1), (pedals, 1, 1, -1)), 1):
        expect(card).to_contain_text(f"Step {number} of 5")
        press("Next")
        expect(card).not_to_contain_text(f"Step {number} of 5")
    press("Skip")
    expect(card).to_contain_text("handbrake")
    wheel.tap(2)
    expect(card).to_contain_text("Button 3")
    press("Finish")
    expect(card).to_contain_text("Wheel, calibrated")
    expect(page.locator(".source")).to_have_count(1)

    wheel.button(2)
    wheel.move(0, 0.4)
    pedals.move(0, -1)
    wait_until(
        lambda: "handbrake" in wait_for_seat(host.client, steer=approx(0.5, abs=0.01), throttle=1).held
    )
    card.get_by_label("range").fill("1080")
    press("Set")
    wait_for_seat(host.client, steer=approx(0.6, abs=0.01))
    page.get_by_label("Kind of source").select_option("gamepad")
    page.get_by_label("Swap left and right").check()
    wait_for_seat(host.client, steer=approx(-0.6, abs=0.01))

    press("Forget")
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(card.get_by_text("Needs calibrating")).to_have_count(2)
    wait_for_seat(host.client, steer=0, throttle=0)
