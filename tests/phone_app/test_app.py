"""The real Kivy app in a real X server, with a real hub. All traffic stays on loopback."""

import itertools
import math
import shutil
import subprocess
import sys

import pytest

from anywheel_protocol import Client, Feedback
from tests.rigs.availability import require
from tests.rigs.desktop import Desktop
from tests.rigs.phone_app import PhoneApp, focus_app
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until
from tests.rigs.rounds import LiveRounds
from tests.rigs.simulator import SMALL, Simulator, run_anywheel


def near(value):
    return pytest.approx(value, abs=0.01)


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as running:
        yield running


@pytest.fixture
def app(desktop, hub, client, tmp_path):
    with PhoneApp(desktop, tmp_path, hub) as running:
        running.wait_for_text("Seat 1")
        yield running


def test_two_thumbs_drive_the_car_and_lift_apart(app, hub, client):
    with Simulator(hub.address, "--headless", *SMALL) as simulator:
        app("finger", "down", 1, "steer")
        app("finger", "down", 2, "drive")
        app("finger", "motion", 1, "steer", 0.3, 0.0)
        app("finger", "motion", 2, "drive", 0.0, 1.2)
        simulator.wait_for(
            lambda row: (
                (row["steer"], row["throttle"]) == (near(0.3), 1)
                and row["speed_mps"] > 3
                and math.remainder(row["yaw_deg"] - simulator.start["yaw_deg"], 360) < -5
            ),
            "the car to speed up and turn right",
            90,
        )
        wait_until(lambda: any(text.isdigit() and int(text) > 0 for text in app("texts")), 30, "the speed")

    # The steering thumb wanders over the other stick, and lifts there.
    app("finger", "motion", 1, "drive", 0.0, -1.0)
    wait_for_seat(client, steer=1.0, throttle=1.0)
    app("finger", "up", 1, "drive", 0.0, -1.0)
    wait_for_seat(client, status="live", steer=0.0, throttle=1.0, brake=0.0)


def test_a_heat_ends_with_its_result_and_the_question(app, hub, client):
    with LiveRounds(hub) as rounds:
        app.wait_for_text("Your race: push Go")
        app("finger", "down", 1, "drive", 0.0, 1.2)
        wait_for_seat(client, throttle=1.0, called=False)
        rounds.hold(go_in_s=2.9)
        app.wait_for_text("Start in 3")
        rounds.finish(62.359)
        app.wait_for_text("Queue for another race?")
        assert {"1 / 6", "1:02.35", "1 / 1"} <= set(app("texts"))
        assert client.latest().seat(0).source is None
        wait_until(lambda: "Race again" not in app("texts") or app("tap", "Race again"), 30, "the answer")
        wait_for_seat(client, status="live", called=False)


def test_back_does_not_hide_the_app_in_mid_drive(app, desktop, client):
    """Android's Back comes as Esc, and Kivy hides the app if that reaches it."""
    focus_app(desktop)
    app("finger", "down", 1, "drive", 0.0, 1.2)
    wait_for_seat(client, throttle=1.0)
    desktop.xdotool("key", "Escape", "a")
    assert wait_until(lambda: app("facts")["left_to_kivy"]) == [ord("a")]
    wait_for_seat(client, throttle=1.0)


def test_the_buttons_press_and_a_crash_buzzes(app, client):
    buttons = ("action", "mode", "camera", "reset", "handbrake")
    app("finger", "down", 1, "drive", 0.0, -1.2)
    for button in (*buttons, "action"):
        app("tap", button)
    wanted = dict.fromkeys(buttons, 1) | {"action": 2, "down": 1}
    wait_until(lambda: client.next_snapshot(10).seats[0].presses == wanted, 30, "the presses")
    app("finger", "down", 2, "handbrake")
    wait_until(lambda: "handbrake" in wait_for_seat(client, brake=1.0).held, 30, "the handbrake")

    assert app("facts")["buzzes"] == 0
    wait_until(lambda: client.send(Feedback(0, 10.0, 0.8)) or app("facts")["buzzes"], 30, "a buzz")
    assert app("facts")["screensaver"] is False
    assert app.wait_for_text(" ms").startswith("Connected · ")


def test_every_interruption_at_full_throttle_sends_zero_and_keeps_the_seat(app, client, desktop):
    source = wait_for_seat(client, status="live").source
    focus_app(desktop)
    interruptions = [
        lambda finger: app("finger", "up", finger, "drive", 0.0, 1.2),  # how SDL passes on a cancelled touch
        lambda _: app("system", "on_pause"),
        lambda _: app("hold", None, 3),
        lambda _: app("resize", 400, 240),
        lambda _: desktop.xdotool("windowfocus", desktop.xdotool("search", "--maxdepth", 0, "").split()[0]),
    ]
    for finger, interrupt in enumerate(interruptions):
        app("finger", "down", finger, "drive", 0.0, 1.2)
        wait_for_seat(client, throttle=1.0)
        interrupt(finger)
        # The raw value, since the hub's own timeout would zero the throttle too.
        wait_until(lambda: client.command("info", timeout_s=10)["sources"][0]["raw"]["y"] == 0, 30, "a zero")
        if finger == 1:
            wait_for_seat(client, status="lost")
            app("system", "on_resume")
        app("finger", "motion", finger, "drive", 0.0, 1.1)
        moved_seq = wait_for_seat(client, status="live").sample_seq
        wait_until(lambda: wait_for_seat(client, status="live").sample_seq > moved_seq + 3)  # noqa: B023
        wait_for_seat(client, source=source, throttle=0.0)


def test_tilt_steers_once_it_has_been_held_level(app, client):
    app("tap", "tilt")
    app.wait_for_text("Hold it level")
    app("tap", "done")
    app.wait_for_text("sends nothing")
    app("hold", [9.81, 0.0, 0.0], 1)
    app("tap", "done")
    app.wait_for_text("Turn the phone")
    app("hold", [8.496, 4.905, 0.0], 1)
    app("finger", "down", 1, "drive", 0.0, 1.2)
    wait_for_seat(client, steer=near(0.74), throttle=1.0, tilt=near((0.5, 0.0)))
    app("hold", [math.nan, 4.905, 0.0], 1)
    wait_for_seat(client, status="live", steer=0.0, throttle=1.0)
    app("tap", "tilt")
    app("finger", "down", 2, "steer", -1.2, 0.0)
    wait_for_seat(client, steer=-1.0, tilt=None)


def test_a_removed_phone_says_so_and_returns_when_let_in(app, client):
    source = wait_for_seat(client, status="live").source
    client.command("remove", timeout_s=10, source=source)
    app.wait_for_text("The host removed")
    client.command("remove", timeout_s=10, source=source, removed=False)
    app.wait_for_text("Seat 1")


def test_a_waiting_phone_is_called_by_name_and_the_word_go_is_the_throttle(app, hub, client):
    with Phone(hub) as other:
        other.hold(y=1.0)
        wait_until(lambda: client.latest().queue)
        client.command("skip_turn", timeout_s=10)
        app.wait_for_text("You are next!")
        assert app.wait_for_text("Panda").startswith("Test phone · Panda")
        client.command("skip_turn", timeout_s=10)
        app.wait_for_text("Your turn: push Go\n0:")
        assert app("facts")["buzzes"] == 1
        app("finger", "down", 1, "Go")
        wait_for_seat(client, name="Test phone", called=False, throttle=1.0)
        app("tap", "tilt")
        began_ns = wait_for_seat(client, throttle=0.0).sample_time_ns
        wait_until(lambda: client.latest().time_ns - began_ns > 1e9)
        assert client.latest().seat(0).idle_left_s > 9.5, "the seat is not kept while tilt is set up"


def test_it_pairs_remembers_and_outlives_the_hub(desktop, tmp_path):
    port = free_port()
    with Hub("--code", "4821", port=port) as hub, PhoneApp(desktop, tmp_path) as app:
        app("tap", "connect")
        app.wait_for_text("Pick a hub")
        app.type([*f"127.0.0.1:{port}", "code", *"1111", "connect"])
        app.wait_for_text("Wrong code")
        app.type([*"48219", "delete", "connect"])
        app.wait_for_text("Seat 1")

    with PhoneApp(desktop, tmp_path) as app:
        app.wait_for_text("No answer")
        for _ in range(2):
            with Hub("--code", "4821", port=port) as hub, Client(hub.address) as client:
                wait_for_seat(client, status="live", name="Test phone")
                app("finger", "down", 1, "drive", 0.0, 1.2)
                wait_for_seat(client, throttle=1.0)
                assert "action" not in client.next_snapshot(10).seats[0].presses
                app("tap", "action")
                app("finger", "up", 1, "drive")
                wait_for_seat(client, status="live", throttle=0.0)
                hub.kill()
            app.wait_for_text("Reconnecting")
        with Hub("--code", "9999", port=port):
            app.wait_for_text("Wrong code")


def test_in_spanish_it_queues_takes_its_colour_and_a_half_stays_a_half(desktop, tmp_path):
    require(shutil.which("localedef") is not None, "localedef")
    built = subprocess.run(["localedef", "-i", "es_ES", "-f", "UTF-8", tmp_path / "es_ES.UTF-8"])
    require(built.returncode == 0, "the locales package")
    spanish = {"LOCPATH": str(tmp_path), "LC_ALL": "es_ES.UTF-8"}
    with (
        Hub("--seats", "2") as hub,
        Client(hub.address) as client,
        Phone(hub, "A") as a,
        Phone(hub, "B") as b,
    ):
        for seat, phone in enumerate((a, b)):
            phone.hold(y=1.0)
            wait_for_seat(client, seat, name=phone.name)
        with PhoneApp(desktop, tmp_path, hub, "es", env=spanish) as app:
            app.wait_for_text("Ahora vas tú")
            assert app("facts")["decimal_point"] == ","
            client.command("assign", timeout_s=10, seat=1, source=client.next_snapshot(10).queue[0].source)
            app.wait_for_text("Asiento 2")
            assert app("facts")["colour"] == near([0x2F / 255, 0x7D / 255, 0xE1 / 255, 1])
            app("finger", "down", 1, "steer", 0.5, 0.0)
            wait_for_seat(client, 1, steer=near(0.5))


def test_targets_are_large_apart_and_on_screen_in_every_shape(app):
    def is_laid_out(width, height):
        boxes = app("boxes")
        inside = all(x >= 0 and y >= 0 and x + w <= width and y + h <= height for x, y, w, h in boxes)
        apart = all(
            a[0] + a[2] <= b[0] or b[0] + b[2] <= a[0] or a[1] + a[3] <= b[1] or b[1] + b[3] <= a[1]
            for a, b in itertools.combinations(boxes, 2)
        )
        large = min(min(box[2:]) for box in boxes) >= 0.11 * min(height, width / 2)
        return app("facts")["size"] == [width, height] and inside and apart and large

    for shown, way_on in [
        ("Steer", "tilt"),
        ("Hold it level", "cancel"),
        ("Steer", "hubs"),
        ("Connect", None),
    ]:
        app.wait_for_text(shown)
        for size in [(640, 360), (700, 300), (640, 480), (480, 320)]:
            app("resize", *size)
            wait_until(lambda: is_laid_out(*size), 30, f"{shown} at {size}")  # noqa: B023
        if way_on:
            app("tap", way_on)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [(["--code", "12"], "4 to 12 digits"), (["--size", "big"], "WxH"), (["--hub", "a b"], "HOST:PORT")],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, cure):
    done = run_anywheel(tmp_path, "phone", "--no-search", *arguments)
    assert (done.returncode, done.stderr.count("\n"), cure in done.stderr) == (2, 1, True)


def test_without_kivy_one_line_gives_the_install_command(tmp_path):
    program = "import sys; sys.modules['kivy'] = None; from anywheel.cli import main; main()"
    done = run_anywheel(tmp_path, "phone", "--no-search", command=[sys.executable, "-c", program])
    assert (done.returncode, done.stderr.count("\n"), "pip install kivy" in done.stderr) == (2, 1, True)
