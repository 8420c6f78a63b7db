"""The five scenes together, and the menu that switches between them."""

from contextlib import ExitStack
from functools import partial

import psutil

from anywheel_protocol import Client, Sample
from anywheel_renderer.scenes import SCENES
from tests.rigs.desktop import Desktop
from tests.rigs.menu import shows
from tests.rigs.processes import ANYWHEEL, Hub, Phone, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import Simulator

WHAT_MOVES = {"drive": "x_m", "crane": "yaw_deg", "rover": "yaw_deg", "ball": "x_m", "blocks": "rotation"}


def test_all_five_scenes_react_to_one_sample(tmp_path):
    (tmp_path / "hub.toml").write_text("[script]\nlost_after_s = 10\n")
    tiny = ("--headless", "--size", "96x54", "--quality", "low")
    with Hub("--settings", tmp_path / "hub.toml") as hub, Client(hub.address) as client, ExitStack() as stack:
        scenes = {name: stack.enter_context(Simulator(hub.address, *tiny, scene=name)) for name in SCENES}

        def reacted(name):
            return any(
                row[WHAT_MOVES[name]]
                and abs(row[WHAT_MOVES[name]] - scenes[name].start[WHAT_MOVES[name]]) > 0.02
                for row in scenes[name].rows()
            )

        assert not any(map(reacted, SCENES))
        wait_for_seat(client)
        client.send(Sample("script", "one", 1, x=0.6, y=0.8))
        wait_for_seat(client, steer=0.6)
        for name in SCENES:
            wait_until(partial(reacted, name), 30, f"{name} to react")
        assert [source["samples"] for source in client.command("info", 10)["sources"]] == [1]


def test_the_menu_switches_scenes_while_the_hub_and_a_phone_stay(tmp_path):
    hub = Hub(port=free_port())
    hub.code = "123456"
    options = ("--port", hub.port, "--bind", "127.0.0.1", "--code", hub.code, "--size", "480x360")
    with Desktop() as desktop, Client(hub.address) as client:
        command = [*ANYWHEEL, "blocks", *map(str, options), "--quality", "low"]
        launcher = psutil.Popen(command, env=isolated_env(tmp_path) | desktop.env)
        try:
            desktop.focus("Anywheel: Blocks")
            with Phone(hub) as phone:
                phone.hold(x=0.5)
                source = wait_for_seat(client, kind="phone", status="live").source
                run = client.latest().hub
                for downs, title in ((3, "Rover"), (3, "Ball")):
                    desktop.xdotool("key", "F2", *["Down"] * downs, "Return")
                    desktop.focus(f"Anywheel: {title}")
                    wait_for_seat(client, source=source, status="live", steer=0.5)
                    assert client.latest().hub == run
            children = launcher.children(recursive=True)
            desktop.xdotool("key", "F2", "Up", "Return")
            assert launcher.wait(30) == 0
            assert len(children) == 1 and not psutil.wait_procs(children, 10)[1]
        finally:
            if launcher.poll() is None:
                launcher.terminate()
                launcher.wait(30)


def test_the_drive_comes_back_from_the_menu_with_its_world_and_its_car(hub, client, tmp_path):
    chosen = {"world": "proving-ground", "car": "hatch", "camera": "cockpit"}
    options = [*(f"--{flag}={value}" for flag, value in chosen.items()), "--no-abs", f"--hub={hub.address}"]
    with Desktop() as desktop:
        command = [*ANYWHEEL, "drive", *options, "--size=320x240", "--quality=low"]
        launcher = psutil.Popen(command, env=isolated_env(tmp_path) | desktop.env)
        try:
            window = desktop.focus("^Anywheel$")
            desktop.xdotool("key", "F2", "Down", "Return")
            assert desktop.focus("Anywheel: Crane") == window
            wait_until(partial(shows, client, "Crane"), 60, "the crane")
            desktop.xdotool("key", "F2", *["Up"] * 6, "Return")
            wait_until(partial(shows, client, "Free drive"), 60, "the drive")
            offered = client.command("info", 10)["offer"]["chosen"]
            assert (offered["world"], offered["car"], offered["anti_lock"]) == (
                "proving-ground",
                "hatch",
                "false",
            )
        finally:
            launcher.terminate()
            launcher.wait(30)
