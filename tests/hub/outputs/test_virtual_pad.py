"""The virtual gamepad, short of a driver. `python -m checks.forces` has it on a real kernel."""

import struct
import sys
from importlib.util import find_spec

import pytest

from anywheel_hub.virtual_pad import identity, output, vigem_pad
from anywheel_hub.virtual_pad.report import TAP_NS, Report, SeatReports
from anywheel_protocol import SeatState, Snapshot, UserError
from tests.rigs.availability import require


def live(**fields):
    return SeatState(status="live", source="phone:1", **fields)


@pytest.mark.parametrize(
    ("layout", "wanted"),
    [
        ("racing", Report(x=-16384, left_trigger=51, right_trigger=255, buttons={"b"})),
        ("stick", Report(x=-16384, y=26214, buttons={"b"})),
        ("dpad", Report(buttons={"b", "left", "up"})),
    ],
)
def test_each_layout_shows_a_control_in_one_place_only(layout, wanted):
    seat = live(steer=-0.5, throttle=1.0, brake=0.2, held=("handbrake", "left", "up"))
    assert SeatReports(layout).report(seat, 0) == wanted


def test_channels_reach_the_rest_of_the_gamepad():
    seat = live(channels={"pad_start": 1.0, "pad_lb": 0.0, "pad_rx": 900.0, "pad_ry": -0.5, "dist": 1.0})
    assert SeatReports("racing").report(seat, 0) == Report(right_x=32767, right_y=-16384, buttons={"start"})


def test_a_game_sees_each_of_two_taps_that_came_between_two_snapshots():
    reports = SeatReports("racing")
    assert reports.report(live(presses={"action": 7}), 0) == Report()
    seen = [reports.report(live(presses={"action": 9}), n * TAP_NS // 2).buttons for n in range(10)]
    assert "".join("a" if each else "." for each in seen) == "aa..aa...."


def test_a_held_button_is_one_press_and_silence_lets_go_at_once():
    reports = SeatReports("racing")
    reports.report(live(), 0)
    holding = live(steer=1.0, held=("action",), presses={"action": 1})
    assert all(reports.report(holding, n * TAP_NS).buttons == {"a"} for n in range(5))
    assert reports.report(SeatState(status="lost", presses={"action": 3}), 4 * TAP_NS) == Report()
    assert reports.report(live(presses={"action": 3}), 9 * TAP_NS) == Report()


class ShownPad:
    report, closed = None, False

    def show(self, report):
        self.report = report

    def close(self):
        self.closed = True


def test_gamepads_come_with_the_seats_in_their_order(monkeypatch):
    pads = {}
    monkeypatch.setattr(output, "plug_in", lambda seat: pads.setdefault(seat, ShownPad()))
    virtual = output.VirtualPads(" Racing")
    assert list(pads) == [0]
    for _ in range(5):
        virtual.send(Snapshot("hub", 1, 0, [SeatState(), SeatState(), live(steer=1.0), SeatState()]), {})
    assert [pad.report.x for pad in pads.values()] == [0, 0, 32767]
    virtual.close()
    assert all(pad.closed for pad in pads.values())


def test_macos_and_a_wrong_layout_get_a_plain_line(monkeypatch):
    with pytest.raises(UserError, match="racing, stick, dpad"):
        output.VirtualPads("wheel")
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match="needs Linux or Windows"):
        output.VirtualPads()


def test_linux_names_the_cure_for_a_missing_module_and_a_missing_right(monkeypatch, tmp_path):
    require(find_spec("evdev") is not None, "evdev")
    from anywheel_hub.virtual_pad import uinput_pad

    monkeypatch.setattr(uinput_pad, "UINPUT", tmp_path / "uinput")
    with pytest.raises(UserError, match="modprobe uinput"):
        output.VirtualPads()
    monkeypatch.setattr(uinput_pad, "UINPUT", tmp_path / "/dev/null")
    monkeypatch.setattr("os.access", lambda *_: False)
    with pytest.raises(UserError, match="setfacl"):
        output.VirtualPads()


def test_linux_names_the_cure_where_evdev_is_not_installed(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setitem(sys.modules, "evdev", None)
    with pytest.raises(UserError, match="pip install evdev"):
        output.plug_in(0)


def test_our_gamepad_is_told_from_a_real_xbox_one(monkeypatch, tmp_path):
    for event, name in (("event3", "Anywheel gamepad 2"), ("event4", "Microsoft X-Box 360 pad")):
        (tmp_path / event / "device").mkdir(parents=True)
        (tmp_path / event / "device/name").write_text(f"{name}\n")
    monkeypatch.setattr(identity, "_INPUT_DEVICES", tmp_path)
    paths = ("/dev/input/event3", "/dev/input/event4", "/dev/input/event5", "XInput#0", "")
    assert [identity.is_virtual_pad(0x045E, 0x028E, path) for path in paths] == [True] + [False] * 4
    assert identity.is_virtual_pad(*identity.WINDOWS_IDS, "XInput#0")


class Bus:
    """Answers as ViGEmBus's source says it does, with another program's gamepad as number 1."""

    def __init__(self, _):
        self.requests, self.error, self.closed = [], 0, False

    def request(self, code, data):
        assert struct.unpack_from("<I", data) == (len(data),)
        self.requests.append((hex(code), data.hex(" ", 4)))
        return 87 if code == vigem_pad.PLUG_IN and data[4] == 1 else self.error

    def close(self):
        self.closed = True


def test_windows_gets_the_requests_of_the_drivers_header():
    bus = Bus("")
    pad = vigem_pad.VigemPad(lambda _: bus)
    report = Report(x=-2, y=3, left_trigger=1, right_trigger=255, buttons=frozenset({"a", "left"}))
    bus.error = 259  # Windows was not ready for it, so it is sent again
    pad.show(report)
    bus.error = 0
    pad.show(report)
    pad.show(report)
    pad.close()
    assert bus.closed and bus.requests == [
        ("0x2aa00c", "08000000 01000000"),
        ("0x2aa004", "10000000 01000000 00000000 34121ea1"),
        ("0x2aa004", "10000000 02000000 00000000 34121ea1"),
        *[("0x2aa808", "14000000 02000000 041001ff feff0300 00000000")] * 2,
        ("0x2aa008", "08000000 02000000"),
    ]


def test_windows_names_the_cure_for_a_missing_or_a_refusing_driver():
    def missing(interface):
        raise FileNotFoundError(interface)

    with pytest.raises(UserError, match="needs the driver ViGEmBus"):
        vigem_pad.VigemPad(missing)
    bus = Bus("")
    bus.error = 50
    with pytest.raises(UserError, match="error 50"):
        vigem_pad.VigemPad(lambda _: bus)
    assert bus.closed
