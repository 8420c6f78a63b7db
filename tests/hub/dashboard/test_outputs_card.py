"""Turning outputs and plug-ins on in Chromium."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.rigs.plugins import install
from tests.rigs.processes import Hub
from tests.rigs.serial_line import SerialLine
from tests.rigs.udp_reader import UdpReader
from tests.rigs.usb_hub import usb_hub

MAKERS_CARDS = ("boards", "mapping", "partners", "outputs", "forces")


def saved(path):
    return tomllib.loads(path.read_text())["outputs"]


@pytest.mark.long
def test_an_output_is_mistyped_turned_on_saved_and_turned_off(host_of, tmp_path):
    env = install(tmp_path / "site", outputs={"log": "Log"}) | {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    host = host_of(Hub(env=env))
    host.visitor("Blue", x=0.5)
    page = host.open()
    page.get_by_text("Games and other programs").click()
    row = page.locator('[data-plugin="output_osc"]')
    switch, address = row.get_by_role("checkbox"), row.get_by_role("textbox")
    expect(page.locator('.plugin:not([data-status="off"])')).to_have_count(0)

    address.fill("localhost")
    switch.click()
    expect(page.locator("#notice")).to_contain_text("such as 127.0.0.1:9000")
    expect(switch).not_to_be_checked()
    with UdpReader() as reader:
        address.fill(reader.address)
        address.press("Enter")
        expect(row).to_contain_text(f"On. Sending to {reader.address}")
        reader.wait_for_osc("steer", 0.5)
        switch.click()
        reader.wait_for_osc("steer", 0)

    other = page.locator('[data-plugin="output_log"]')
    other.get_by_role("checkbox").click()
    expect(other).to_contain_text("Not working. Name a file.")
    other.get_by_role("textbox").fill(str(tmp_path / "log"))
    other.get_by_role("textbox").press("Enter")
    expect(other).to_contain_text("On.")

    spanish = host.open(host.link.replace("#", "?lang=es#"))
    expect(spanish.locator('[data-plugin="output_osc"]')).to_contain_text("Enviar OSC")
    expect(spanish.locator('[data-plugin="output_osc"]').get_by_role("textbox")).to_have_value(reader.address)
    host.hub.stop()
    assert saved(tmp_path / "hub.toml") == {
        "osc": {"on": False, "argument": reader.address},
        "log": {"on": True, "argument": str(tmp_path / "log")},
    }


@pytest.mark.long
def test_osc_is_opened_to_the_network_only_after_a_question(host_of):
    page = host_of(Hub()).open()
    page.get_by_text("Games and other programs").click()
    row = page.locator('[data-plugin="source_osc"]')
    row.get_by_label("From other devices too").click()
    expect(page.get_by_role("dialog")).to_contain_text("Anyone on this network")
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    expect(row.get_by_label("From other devices too")).not_to_be_checked()
    expect(row.get_by_role("textbox")).to_have_value("8000")
    expect(row).to_have_attribute("data-status", "off")


@pytest.mark.long
def test_a_host_with_only_a_microbit_sees_no_makers_controls_until_they_are_used(host_of, tmp_path):
    with SerialLine(tmp_path / "microbit") as microbit, UdpReader() as reader:
        microbit.hold(b"0,0\r\n")
        host = host_of(usb_hub({microbit.path: {"vid": 0x0D28, "pid": 0x0204, "serial_number": "99"}}))
        page = host.open()
        expect(page.get_by_role("heading", name="Shared seats")).to_be_visible()
        makers = page.locator(", ".join(f'[data-card="{name}"]' for name in MAKERS_CARDS))
        expect(makers.locator("button:visible, input:visible, select:visible")).to_have_count(0)
        host.client.command("set_output", 20, plugin="osc", on=True, argument=reader.address)
        host.client.command("share_seat", 20, source="microbit:99", seat=0)
        expect(page.locator('[data-plugin="output_osc"]')).to_be_visible()
        expect(page.get_by_role("button", name="Stop sharing")).to_be_visible()


@pytest.mark.long
def test_a_board_that_comes_after_the_microbit_is_offered_as_the_partner(host_of, tmp_path):
    with SerialLine(tmp_path / "microbit") as microbit, SerialLine(tmp_path / "pedals") as pedals:
        microbit.hold(b"0,0\r\n")
        page = host_of(Hub("--serial", microbit.path, "--serial", pedals.path)).open()
        device = page.locator("#share-device")
        expect(device).to_have_value(f"microbit:{microbit.path}")
        pedals.hold(b"gas:800\r\n")
        expect(device).to_be_visible()
        expect(device).to_have_value(f"board:{pedals.path}")
