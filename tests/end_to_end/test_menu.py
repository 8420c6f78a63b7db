"""The menu in a real window, started as a double click starts it."""

import shlex
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import pytest

from anywheel_protocol import Client
from anywheel_protocol.address import DEFAULT_PORT
from portable.front import STARTERS
from tests.rigs.desktop import Desktop
from tests.rigs.menu import chosen, offer, shows
from tests.rigs.network import private_network
from tests.rigs.osm import OsmMap, square
from tests.rigs.processes import ANYWHEEL, Hub, Phone, isolated_env, wait_for_seat, wait_until

PATIENCE_S = 120


@contextmanager
def double_click(folder):
    """With no terminal to read or write. The hub takes its usual ports, so it gets a network of its own."""
    command = [*ANYWHEEL, *shlex.split(STARTERS["Start Anywheel.cmd"][0])]
    nowhere = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    with private_network(), Desktop("512x384") as desktop, Client() as client:
        with subprocess.Popen(
            command, cwd=folder, env=isolated_env(folder) | desktop.env, **nowhere
        ) as program:
            try:
                yield desktop, desktop.focus("Anywheel"), client
            finally:
                program.terminate()
        assert program.returncode == 0


def speed_of(phone):
    return phone.receive("status")["speed_mps"]


@pytest.mark.long
def test_a_race_on_a_dropped_map_with_four_phones_is_set_up_and_remembered(tmp_path):
    from tests.rigs.dragging import drop_file

    town = OsmMap()
    town.road(*square(0, 0, 120), (-120, -120), name="Calle Ñandú", highway="primary")
    dropped = town.write(tmp_path / "mi pueblo añejo.osm")
    with double_click(tmp_path) as (desktop, window, client), ExitStack() as stack:
        wait_until(lambda: shows(client, "the menu"), PATIENCE_S, "the menu")
        hub = Hub(port=DEFAULT_PORT)
        hub.code = client.command("info", timeout_s=10)["join"]["code"]
        phones = [stack.enter_context(Phone(hub, name)) for name in ("Ana", "Ben", "Cleo", "Dev")]
        for phone in phones:
            phone.hold()
        drop_file(desktop, window, dropped)
        wait_until(lambda: chosen(client, "world") == dropped.name, PATIENCE_S, "the map")
        for keys in ("Right Up Right Up", "Right Right Right Up Up Right Right Right Up", "Down Down Up"):
            desktop.xdotool("key", *keys.split())  # Race; four players; start
        wait_until(lambda: shows(client, "On the screen: Race"), PATIENCE_S, "the race")
        assert (chosen(client, "world"), chosen(client, "players")) == (dropped.name, "4")
        wait_until(lambda: {seat.name for seat in client.latest().seats} == {it.name for it in phones}, 30)
        for phone in phones:
            phone.hold(y=1)
        for phone in phones:
            wait_until(lambda phone=phone: speed_of(phone) > 2, PATIENCE_S, f"{phone.name} to leave the grid")
        set_up = offer(client)["chosen"]
        desktop.xdotool("key", "F2", "Return")
        wait_until(lambda: shows(client, "the menu"), PATIENCE_S, "the way back")
    with double_click(tmp_path) as (_, _, client):
        wait_until(lambda: shows(client, "the menu"), PATIENCE_S, "the menu again")
        assert offer(client)["chosen"] == set_up and client.command("info", timeout_s=10)["seats"] == 4


def test_the_throttle_drives_however_early_it_comes_and_a_held_button_leads_back(tmp_path):
    (tmp_path / "menu.json").write_text('{"version": 1, "choices": {"world": "sprint"}}')
    # One slow frame can pass for silence, which ends a hold.
    (tmp_path / "hub.toml").write_text("[keyboard]\nlost_after_s = 10\n")
    with double_click(tmp_path) as (desktop, _, client):
        desktop.xdotool("keydown", "w")
        wait_until(lambda: shows(client, "On the screen: Free drive"), PATIENCE_S, "the drive")
        wait_for_seat(client, timeout_s=PATIENCE_S, kind="keyboard", throttle=1)
        desktop.xdotool("keyup", "w")

        def holding_leads_back():  # a late snapshot ends a hold too, and a person would hold it again
            desktop.xdotool("keyup", "m", "keydown", "m")
            with suppress(AssertionError):
                return wait_until(lambda: shows(client, "the menu"))

        wait_until(holding_leads_back, PATIENCE_S, "the way back")
