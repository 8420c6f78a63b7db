"""The controller in real Chromium, with a phone's screen and touches, against a real hub."""

import contextlib
import functools
import math
import re
import socket
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import get_args

import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from anywheel_hub.web.files import FOLDER
from anywheel_plumbing.language import Phrases
from anywheel_protocol import Client, Feedback
from anywheel_protocol.phone_messages import PhoneStatus, Prompt
from tests.rigs.browser import PHONE, Fingers, chromium, open_page
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.simulator import Simulator

# A browser trusts 127.0.0.1 as it does HTTPS. Under this name, the hub is as plain as it is to a phone.
LAN_NAME = f"{socket.gethostname().lower().partition('.')[0]}.local"
RECORD_SAMPLES = """
    window.sent = [];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        window.socket = this;
        sent.push(JSON.parse(text));
        send.call(this, text);
    };
"""
CUT_LINES = """(statuses) => [true, false].flatMap((asking) => statuses.flatMap((status) => {
    socket.onmessage({ data: JSON.stringify(status) });
    pad.classList.toggle("asking", asking && status.prompt !== "drive");
    const panel = gauge.getBoundingClientRect();
    const isInside = (box) => ["left", "top"].every((edge) => box[edge] >= panel[edge])
        && ["right", "bottom"].every((edge) => box[edge] <= panel[edge]);
    const lines = [...gauge.querySelectorAll("#seat, #reading, #turn")];
    const names = [...document.querySelectorAll("#name, .stick p")];
    return [
        ...lines.filter((line) => !isInside(line.getBoundingClientRect())),
        ...names.filter((name) => name.scrollWidth > name.clientWidth),
    ].map((each) => `${status.prompt}: ${each.textContent}`);
}))"""
SCREENS = [(320, 454), (568, 232), (360, 560), (667, 331), (740, 360), (844, 390)]
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def browser():
    names = f"MAP {LAN_NAME} 127.0.0.1, MAP *.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with chromium(f"--host-resolver-rules={names}") as running:
        yield running


@contextlib.contextmanager
def controller(browser, hub, script=None, host="127.0.0.1", **options):
    with open_page(browser, f"http://{host}:{hub.port}/?code={hub.code}", script, **PHONE | options) as page:
        page.wait_for_selector("[data-link=connected]")
        yield page


def both_thumbs(page, right=200, down=-150, fingers=None):
    fingers = fingers or Fingers(page)
    fingers.press(0, "#steer .base")
    fingers.press(1, "#drive .base")
    fingers.slide(0, right=right)
    fingers.slide(1, down=down)
    return fingers


def rotate(devtools, angle):
    width, height = (844, 390) if angle % 180 else (390, 844)
    kind = {0: "portraitPrimary", 90: "landscapePrimary", 180: "portraitSecondary", 270: "landscapeSecondary"}
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
    orientation = {"type": kind[angle], "angle": angle}
    devtools.send("Emulation.setDeviceMetricsOverride", screen | {"screenOrientation": orientation})


def hold(devtools, beta, gamma):
    devtools.send(
        "DeviceOrientation.setDeviceOrientationOverride", {"alpha": 0, "beta": beta, "gamma": gamma}
    )


def wheel_pose(screen_angle, clockwise, lean=20):
    """The beta and gamma of a phone held like a wheel that leans back from upright by `lean` degrees."""
    turn, lean = math.radians(screen_angle - clockwise), math.radians(lean)
    x, y, z = math.sin(turn) * math.cos(lean), math.cos(turn) * math.cos(lean), math.sin(lean)  # of "up"
    return math.degrees(math.asin(y)), math.degrees(math.atan2(-x, z))


def wait_for_steer(client, wanted):
    def is_near():
        seat = client.latest().seat(0)
        return seat.tilt is not None and abs(seat.steer - wanted) < 0.02

    wait_until(is_near, what=f"a steer of {wanted} by tilt")


def test_two_touches_at_once_drive_the_car(browser, hub):
    with (
        controller(browser, hub) as page,
        Simulator(hub.address, "--headless", "--size", "160x90", "--quality", "low") as simulator,
    ):
        both_thumbs(page)
        start = simulator.start["yaw_deg"]

        def is_turning_right(row):
            turned = (start - row["yaw_deg"] + 180) % 360 - 180
            return row["steer"] > 0.9 and row["throttle"] > 0.9 and row["speed_mps"] > 3 and turned > 15

        simulator.wait_for(is_turning_right, "the car to turn right under power", 90)
        wait_until(lambda: page.inner_text("#figure").lstrip("0").isdigit(), what="the speed on the phone")
        assert page.inner_text("#round-trip").endswith(" ms")


def test_a_thumb_that_lifts_outside_its_stick_centres_only_that_stick(browser, hub, client):
    with controller(browser, hub) as page:
        fingers = both_thumbs(page, right=550)  # as far as the other stick
        wait_for_seat(client, steer=1, throttle=1)
        fingers.lift(0)
        wait_for_seat(client, status="live", steer=0, throttle=1)
        for button in ("action", "mode", "handbrake", "camera", "reset"):
            fingers.press(2, f"[data-button={button}]")
            wait_for_seat(client, throttle=1, held=[button, "up"])
            fingers.lift(2)
            wait_for_seat(client, throttle=1, held=["up"])
            assert client.next_snapshot(5).seats[0].presses[button] == 1


def test_cancelling_hiding_and_rotating_are_neutral_at_once_and_keep_the_seat(browser, hub, client):
    with controller(browser, hub, RECORD_SAMPLES) as page:
        devtools = page.context.new_cdp_session(page)
        fingers = Fingers(page)
        for target, event, interrupt in [
            ("document", "touchcancel", fingers.cancel),
            ("document", "visibilitychange", lambda: page.evaluate(SET_HIDDEN, True)),
            ("screen.orientation", "change", lambda: rotate(devtools, 270)),
        ]:
            both_thumbs(page, fingers=fingers)
            wait_for_seat(client, source="phone:1", steer=1, throttle=1)
            page.evaluate(
                f"window.last = null; {target}.addEventListener('{event}', () => last = sent.at(-1))"
            )
            interrupt()
            last = wait_until(lambda: page.evaluate("last"), what=event)
            assert (last["x"], last["y"]) == (0, 0)
            if event == "visibilitychange":
                wait_for_seat(client, status="lost")
                page.evaluate(SET_HIDDEN, False)
            wait_for_seat(client, source="phone:1", status="live", steer=0, throttle=0)
            if event != "touchcancel":
                fingers.cancel()


def test_going_back_to_an_older_tab_drives_on_in_the_same_seat(browser, hub, client):
    # Scanning the QR code a second time opens a second tab.
    with controller(browser, hub) as older:
        older.evaluate(SET_HIDDEN, True)
        newer = older.context.new_page()
        newer.goto(older.url)
        newer.wait_for_selector("text=Red car")
        # Each counts as a sample, so this is two minutes' worth.
        newer.evaluate("for (let i = 0; i < 3600; i++) dispatchEvent(new Event('blur'))")
        wait_until(lambda: client.latest().seat(0).sample_seq > 3600, what="the newer tab to count further")
        newer.evaluate(SET_HIDDEN, True)
        wait_for_seat(client, status="lost")

        older.evaluate(SET_HIDDEN, False)
        both_thumbs(older)
        wait_for_seat(client, source="phone:1", steer=1, throttle=1)
        expect(older.locator("#turn")).to_have_text("Drive!")


def test_a_spanish_phone_in_portrait_sends_plain_numbers_and_a_name_stays_text(browser, hub, client):
    with controller(browser, hub, locale="es-ES", viewport={"width": 360, "height": 640}) as page:
        page.wait_for_selector("text=Coche rojo")
        page.tap("#rename")
        page.fill("#new-name", "<b>x</b>")
        page.tap("text=Guardar")
        wait_for_seat(client, name="<b>x</b>", source="phone:1")
        assert page.inner_text("#name") == "<b>x</b>"
        page.reload()
        page.wait_for_selector("text=Coche rojo")
        assert page.inner_text("#name") == "<b>x</b>"
        travel = page.locator("#steer .base").bounding_box()["width"] * 0.3
        both_thumbs(page, right=travel * 0.53, down=100)
        wait_for_seat(client, source="phone:1", steer=pytest.approx(0.5, abs=0.02), brake=1)


def test_the_code_is_asked_for_and_the_page_outlives_hubs(browser):
    with (
        Hub("--code", "1111") as first,
        open_page(browser, f"http://127.0.0.1:{first.port}/", **PHONE) as page,
    ):
        page.fill("#code", "abcd")
        page.tap("text=Join")
        page.wait_for_selector("text=The code has only digits")
        page.fill("#code", "9999")
        page.tap("text=Join")
        page.wait_for_selector("text=That is not the code")
        page.fill("#code", " 11 11")
        page.tap("text=Join")
        page.wait_for_selector("text=Red car")
        first.kill()
        page.wait_for_selector("text=Reconnecting")
        with Hub("--code", "1111", port=first.port):
            page.wait_for_selector("text=Red car")
        with Hub("--code", "2222", port=first.port):
            page.wait_for_selector("text=The code has changed")
            page.fill("#code", "2222")
            page.tap("text=Join")
            page.wait_for_selector("text=Red car")


def test_the_queue_the_turn_the_colour_a_crash_and_the_wake_lock(browser, tmp_path):
    (tmp_path / "hub.toml").write_text("[seats]\nturn_s = 600\n")
    record = """
        window.buzzes = [];
        navigator.vibrate = (pattern) => buzzes.push(pattern);
        navigator.wakeLock.request = async (kind) => ({ kind: (window.lock = kind) });
    """
    with (
        Hub("--seats", "2", "--settings", tmp_path / "hub.toml") as hub,
        Client(hub.address) as client,
        Phone(hub, "One") as one,
        Phone(hub, "Two") as two,
    ):
        for seat, phone in enumerate((one, two)):
            phone.hold(y=1)
            wait_for_seat(client, seat, name=phone.name)
        with controller(browser, hub, record) as page:
            page.wait_for_selector("text=You are next")
            assert page.inner_text("#figure") == "1"
            page.tap("#gauge")
            client.command("assign", source="phone:3", seat=1, timeout_s=10)
            client.command("lock", seat=0, host=True, timeout_s=10)  # or its turn would be the one to end
            page.wait_for_selector("text=Blue car")
            both_thumbs(page)
            page.wait_for_selector("text=left in your turn")
            assert page.evaluate("getComputedStyle(car.firstElementChild).fill") == "rgb(47, 125, 225)"
            wait_until(lambda: client.send(Feedback(1, 10.0, 1.0)) or 300 in page.evaluate("buzzes"))
            wait_until(lambda: client.send(Feedback(1, 10.0)) or page.inner_text("#figure") == "36")
            assert page.evaluate("lock") == "screen"


def test_plain_http_drives_by_touch_and_offers_tilt_through_https_in_the_same_seat(browser, hub, client):
    # As iPhones have done, this browser takes the certificate for pages but not for WebSockets.
    refuse = """window.WebSocket = class extends WebSocket {
        constructor(url) { super(url.replace(/^(wss.*)phone/, "$1")); }
    }"""
    with controller(browser, hub, refuse, host=LAN_NAME) as page:
        assert page.evaluate("[isSecureContext, 'wakeLock' in navigator]") == [False, False]
        fingers = both_thumbs(page)
        wait_for_seat(client, steer=1, throttle=1)
        fingers.cancel()
        page.tap("#tilt")
        page.wait_for_selector("text=only to HTTPS pages")
        page.tap("text=Open it")
        page.wait_for_selector("text=Hold it level")
        assert page.url == f"https://{LAN_NAME}:{hub.port + 3}/?code={hub.code}"
        devtools = page.context.new_cdp_session(page)
        hold(devtools, *wheel_pose(page.evaluate("screen.orientation.angle"), 0))
        page.tap("text=It is level")
        page.wait_for_selector("text=Red car")
        wait_for_steer(client, 0)
        assert [source["source"] for source in client.command("info", timeout_s=10)["sources"]] == ["phone:1"]


@pytest.mark.parametrize(
    ("answer", "words"), [("denied", "did not allow motion sensors"), ("granted", "sends no tilt readings")]
)
def test_tilt_that_fails_says_why_and_touch_works(browser, hub, client, answer, words):
    with controller(
        browser, hub, f"DeviceOrientationEvent.requestPermission = async () => '{answer}'"
    ) as page:
        page.tap("#tilt")
        page.tap("text=It is level")
        page.wait_for_selector(f"text={words}")
        page.tap("text=Use touch")
        both_thumbs(page)
        wait_for_seat(client, steer=1, throttle=1, tilt=None)


@pytest.mark.parametrize(
    "system",
    [
        "delete window.orientation",
        "delete Screen.prototype.orientation;"
        "DeviceOrientationEvent.requestPermission = async () => 'granted'",
    ],
    ids=["screen.orientation only", "window.orientation only, as on iOS"],
)
def test_30_degrees_clockwise_is_the_same_right_steer_in_every_rotation(browser, hub, client, system):
    with controller(browser, hub, system) as page:
        devtools = page.context.new_cdp_session(page)
        hold(devtools, 0, 0)
        page.tap("#tilt")
        page.tap("text=It is level")
        caption = page.locator("#steer-caption")
        expect(caption).to_have_text("Tilt to steer")  # it has taken this pose as level
        for angle in (0, 90, 180, 270):
            rotate(devtools, angle)
            expect(caption).to_have_text("Tap to resume tilt")
            hold(devtools, *wheel_pose(angle, 0))
            page.tap("#gauge")
            expect(caption).to_have_text("Tilt to steer")
            wait_for_steer(client, 0)
            hold(devtools, *wheel_pose(angle, 30))
            wait_for_steer(client, 0.69)
        for beta, gamma in [(0.5, -0.5), (-0.5, 0.5), (179.5, 0.5)]:  # on a table, face up and face down
            hold(devtools, beta, gamma)
            wait_for_steer(client, 0)
            hold(devtools, *wheel_pose(270, -30))
            wait_for_steer(client, -0.69)


def test_a_visit_from_the_queue_to_the_call_to_the_end_of_the_turn(browser, tmp_path):
    (tmp_path / "hub.toml").write_text("[seats]\nturn_s = 600\nyield_to_phone_after_s = 60\n")
    record = "window.buzzes = []; navigator.vibrate = (pattern) => buzzes.push(pattern)"
    with Hub("--settings", tmp_path / "hub.toml") as hub, Client(hub.address) as client, Phone(hub) as first:
        first.hold(y=1)
        wait_for_seat(client, called=False, throttle=1)
        with controller(browser, hub, record) as page:
            expect(page.locator("#turn")).to_have_text("You are next!")
            expect(page.locator("#name")).to_have_text("Koala")
            page.tap("text=Add a nickname")
            page.fill("#new-name", "李雷")
            client.command("set_code", timeout_s=10)
            page.tap("text=Save")
            expect(page.locator("#names")).to_have_text("李雷Koala")
            wait_until(lambda: [each.name for each in client.latest().queue] == ["李雷"])

            page.evaluate(SET_HIDDEN, True)
            wait_until(lambda: [each.away for each in client.latest().queue] == [True])
            page.evaluate(SET_HIDDEN, False)
            wait_until(lambda: [each.away for each in client.latest().queue] == [False])
            client.command("lock", host=True, timeout_s=10)
            expect(page.locator("#turn")).to_contain_text("locked")
            client.command("lock", host=True, locked=False, timeout_s=10)

            client.command("skip_turn", timeout_s=10)
            client.send(Feedback(0, 30.0))
            call = r"Red car\s*李雷\s*(1:00|0:\d\d)\s*Your turn: push Go"
            expect(page.locator("#gauge")).to_have_text(re.compile(call))
            expect(page.locator("#gauge")).to_have_css("background-color", "rgb(232, 72, 42)")
            assert len(page.evaluate("buzzes")) == 1

            fingers = Fingers(page)
            for word, pedals in [("Go", (1, 0)), ("Brake", (0, 1))]:
                fingers.press(0, f"#drive >> text={word}")
                wait_for_seat(client, name="李雷", throttle=pedals[0], brake=pedals[1])
                fingers.lift(0)
            expect(page.locator("#turn")).to_have_text(re.compile(r"(10:00|9:5\d) left in your turn"))
            page.tap("#rename")
            page.fill("#new-name", "Lei")
            page.tap("text=Save")  # with the code that it paired with, which is no longer the hub's
            wait_for_seat(client, name="Lei", status="live", called=False)


def test_a_nickname_is_offered_once_and_its_sheet_can_be_cancelled(browser, hub, client):
    with controller(browser, hub) as page:
        page.tap("text=Not now")
        expect(page.get_by_text("Add a nickname")).to_be_hidden()
        page.reload()
        expect(page.locator("#name")).to_have_text("Panda")
        expect(page.get_by_text("Add a nickname")).to_be_hidden()
        for cancel in (
            lambda: page.tap("text=Cancel"),
            lambda: page.keyboard.press("Escape"),
            lambda: page.touchscreen.tap(20, 380),
        ):
            page.tap("#rename")
            page.fill("#new-name", "Oops")
            cancel()
            expect(page.locator("#name-sheet")).to_be_hidden()
        both_thumbs(page)
        wait_for_seat(client, name="Panda", throttle=1)


def test_tilt_set_up_through_the_warning_keeps_the_seat_and_outlasts_a_reload(browser, tmp_path):
    (tmp_path / "hub.toml").write_text("[seats]\nkeep_s = 1\nyield_to_phone_after_s = 600\n")
    with Hub("--settings", tmp_path / "hub.toml") as hub, Client(hub.address) as client:
        plain = f"http://{LAN_NAME}:{hub.port}/?code={hub.code}&lang=es"
        with open_page(browser, plain, **PHONE, ignore_https_errors=False) as page, Phone(hub) as other:
            page.wait_for_selector("[data-link=connected]")
            fingers = both_thumbs(page)
            wait_for_seat(client, throttle=1)
            fingers.cancel()
            driver = client.latest().seat(0).source
            other.hold(y=1)
            page.tap("#tilt")
            page.tap("text=Abrirla", no_wait_after=True)
            lost = wait_for_seat(client, source=driver, status="lost")
            wait_until(lambda: client.latest().time_ns - lost.sample_time_ns > 2e9, what="twice keep_s")
            devtools = page.context.new_cdp_session(page)
            devtools.send("Security.setIgnoreCertificateErrors", {"ignore": True})
            page.reload()  # as going on from the warning does
            page.wait_for_selector("text=Mantenlo nivelado")
            angle = page.evaluate("screen.orientation.angle")
            hold(devtools, *wheel_pose(angle, 0))
            page.tap("text=Está nivelado")
            wait_for_seat(client, source=driver, status="live")
            wait_for_steer(client, 0)

            page.tap("#rename")
            page.fill("#new-name", "Ana; b=1")
            page.tap("text=Guardar")
            wait_for_seat(client, source=driver, name="Ana; b=1")
            other.go_silent()  # on a busy computer a reload outlasts this short keep_s
            page.reload()
            expect(page.locator("#steer-caption")).to_have_text("Inclina para girar")
            hold(devtools, *wheel_pose(angle, 30))
            wait_for_steer(client, 0.69)

            page.evaluate("dispatchEvent(new Event('blur'))")
            expect(page.locator("#steer-caption")).to_have_text("Toca para seguir")
            wait_for_seat(client, source=driver, steer=0, tilt=None)
            page.evaluate("dispatchEvent(new Event('focus'))")
            expect(page.locator("#steer-caption")).to_have_text("Inclina para girar")
            wait_for_steer(client, 0.69)

            page.goto(plain)
            page.wait_for_selector("[data-link=connected]")
            names = {each["source"]: each["name"] for each in client.command("info", timeout_s=10)["sources"]}
            assert page.inner_text("#name") == names[driver] == "Ana; b=1" and len(names) == 2


def test_a_request_that_fails_once_does_not_leave_a_dead_page(browser, hub, client):
    with open_page(browser, "about:blank", **PHONE) as page:
        for name in ("offers.json", "en.json", "touch.js"):
            page.route(f"**/{name}", lambda route: route.abort(), times=1)
        page.goto(f"http://127.0.0.1:{hub.port}/?code={hub.code}")
        page.wait_for_selector("[data-link=connected]")
        page.route("**/offers.json", lambda route: route.abort())
        page.reload()
        page.wait_for_selector("[data-link=connected]")
        both_thumbs(page)
        wait_for_seat(client, throttle=1)


@pytest.mark.parametrize("locale", ["en-GB", "es-ES"])
def test_no_line_is_cut_on_a_small_screen_whatever_the_phone_is_told(browser, hub, locale):
    status = PhoneStatus(
        None, 28, 599, 0, 30, 0, idle_left_s=18, name="Maximiliana Fernández", short_name="Panda"
    )
    statuses = [
        to_builtins(status)
        | {"prompt": prompt, "seat": 2 if prompt in ("start", "drive", "still_there") else None}
        for prompt in get_args(Prompt)
    ]
    with controller(browser, hub, RECORD_SAMPLES, locale=locale) as page:
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(CUT_LINES, statuses) == [], (width, height)


def test_every_prompt_has_its_phrase():
    assert Phrases(FOLDER / "controller", "en").texts.keys() >= {
        f"prompt.{prompt}" for prompt in get_args(Prompt)
    }


def test_a_local_file_reads_the_stream_and_another_site_is_refused(browser, hub, tmp_path):
    attempt = """(url) => new Promise((done) => {
        const socket = new WebSocket(url);
        socket.onopen = () => done("open");
        socket.onerror = () => done("refused");
    })"""
    (tmp_path / "index.html").write_text("<p>A reader</p>")
    stream, phone = (f"ws://127.0.0.1:{hub.port}/{path}" for path in ("stream", "phone"))
    with open_page(browser, (tmp_path / "index.html").as_uri()) as page:
        assert [page.evaluate(attempt, url) for url in (stream, phone)] == ["open", "refused"]
    with serving(tmp_path) as port, open_page(browser, f"http://elsewhere.example:{port}/") as page:
        assert [page.evaluate(attempt, url) for url in (stream, phone)] == ["refused", "refused"]
        page.set_content("<iframe sandbox='allow-scripts' srcdoc='<p>No origin</p>'></iframe>")
        assert page.frames[1].evaluate(attempt, phone) == "refused"
        assert page.goto(f"http://elsewhere.example:{hub.port}/").status == 403


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()
