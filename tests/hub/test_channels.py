"""A device's own named values, from its bytes or its sample to the seat."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.links.serial_sources import SerialSources
from anywheel_protocol.messages import MAX_CHANNELS
from tests.rigs.bench import Bench

LINE = b"wheel:512,gas:800,dist:37,b1:1\r\n"
VALUES = {"wheel": 512, "gas": 800, "dist": 37, "b1": 1}


def plug(bench: Bench, source_id: str = "board:p", microbit_id: str | None = None):
    port = SerialSources(bench.board, source_id, lambda _: None, bench.now_ns, microbit_id=microbit_id)
    port.feed(b"\n", bench.now_ns)
    return lambda data: port.feed(data, bench.now_ns)


def hints(bench: Bench) -> str:
    return "\n".join(hint for source in bench.command("info").result["sources"] for hint in source["hints"])


@pytest.mark.parametrize(
    "spelling",
    [
        *("wheel:512,gas:800,dist:37,b1:1", "wheel=512 gas=800 dist=37 b1=true", json.dumps(VALUES)),
        *("wheel:512\r\ngas:800\r\ndist:37\r\nb1:1", "wheel: 512\tgas: 800\tdist: 37\tb1: 1\t"),
        *("wheel = 512; gas = 800,0; dist = 37.00; b1 = True;", ">wheel:512\n>gas:8e2\n>dist:+37\n>b1:1"),
        *(str(VALUES | {"b1": True}), "wheel: 512 | gas: 800% | dist: 37 cm | b1: 1"),
        "wheel:512, gas (raw):800, dist:37cm b1:1",
    ],
)
def test_every_spelling_gives_the_same_channels(spelling: str) -> None:
    bench = Bench()
    plug(bench)(spelling.encode() + b"\r\n")
    seat = bench.seat()
    assert (seat.status, seat.kind, seat.name, seat.channels) == ("live", "board", "Board", VALUES)
    assert (seat.steer, seat.throttle, seat.brake, seat.tilt, seat.held) == (0, 0, 0, None, ())
    assert hints(bench) == ""


@pytest.mark.parametrize(
    ("line", "channels"),
    [
        ("x:512,ab:1,gas:800", {"gas": 800}),
        ("gyro.x:-3,x:512,ab:1", {"gyro.x": -3}),
        ("x:512,ab:1,gyro.x:-3", {"gyro.x": -3}),
        ("Accel X = 512, AB = 1, Left pedal = 5, accZ = 9", {"Left_pedal": 5, "accZ": 9}),
        ("x:512,ab:1,millis:4294967295,presión:-0.25", {"millis": 4294967295, "presión": -0.25}),
        ("512,1\nscore:5", {"score": 5}),
        ("x,ab,light\n512,1,200", {"light": 200}),
    ],
)
def test_a_microbit_drives_as_before_and_keeps_its_other_values(line: str, channels: dict) -> None:
    bench = Bench()
    bench.serial(line.encode() + b"\n")
    assert (bench.seat().raw, bench.seat().channels) == ({"x": 512, "ab": 1}, channels)


def test_a_line_of_channels_neither_repeats_a_press_nor_keeps_a_pedal_down() -> None:
    bench = Bench()
    bench.run(1, lambda: bench.serial(b"1024,1\nlight:5\n"))
    assert (bench.seat().throttle, bench.seat().presses["up"]) == (1, 1)
    bench.run(0.35, lambda: bench.serial(b"light:6\n"))
    seat = bench.seat()
    assert (seat.status, seat.steer, seat.throttle, seat.channels) == ("live", 0, 0, {"light": 6})


@pytest.mark.parametrize("lines", [LINE, LINE.replace(b",", b"\n")])
def test_silence_empties_the_channels_in_time(lines: bytes) -> None:
    bench = Bench()
    send = plug(bench)
    bench.run(1, lambda: send(lines))
    bench.run(0.31)
    assert (bench.seat().status, bench.seat().channels) == ("lost", {})
    send(b"dist:1\n")
    assert bench.seat().channels == {"dist": 1}


def test_a_sensor_that_reports_once_a_second_stays_live() -> None:
    bench = Bench()
    send = plug(bench)
    for _ in range(8):
        send(b"temp:21\nhumidity:40\n")
        bench.run(1)
        assert bench.seat().channels == {"temp": 21, "humidity": 40}
    assert hints(bench) == ""


def test_a_name_that_is_no_longer_sent_lapses() -> None:
    bench = Bench()
    send = plug(bench)
    send(LINE)
    bench.run(2.6, lambda: send(b"dist:5\n"))
    assert bench.seat().channels == {"dist": 5}


def test_channels_go_through_the_delay() -> None:
    bench = Bench(board={"delay_ms": 200})
    send = plug(bench)
    bench.run(0.1, lambda: send(b"dist:1\n"))
    assert bench.seat().channels == {}
    bench.run(0.15, lambda: send(b"dist:2\n"))
    assert bench.seat().channels == {"dist": 1}
    bench.run(0.1, lambda: send(b"dist:3\n"))
    assert bench.seat().channels == {"dist": 2}


def test_a_noisy_sensor_takes_no_seat_from_anybody_and_gives_way_to_a_driver() -> None:
    bench = Bench()
    send = plug(bench)

    def noise() -> None:
        send(b"dist:%d,pir:%d\n" % (bench.now_ns % 4999, bench.now_ns // 10**8 % 2))

    bench.run(1, noise, bench.keys)
    assert bench.seat().kind == "board"
    bench.keys("up")
    bench.run(30, noise, bench.keys, step_s=0.1)
    assert bench.seat().kind == "keyboard"


@pytest.mark.parametrize(
    ("line", "kept", "named"),
    [
        ("dist:37,mode:sport", {"dist": 37}, "“mode” is dropped whenever it is not a number"),
        ("dist:37,temp:20\ndist:37,temp:nan", {"dist": 37}, "“temp” is dropped"),
        ("{'dist':37,'pos':[1,2]}", {"dist": 37}, "“pos” is dropped"),
        ("joy:512,498,dist:37", {"dist": 37}, "“joy” is dropped"),
        ("dist:37;joy:(512,498)", {"dist": 37}, "“joy” is dropped"),
        ("dist:37,flags:0xFF", {"dist": 37}, "“flags” is dropped"),
        ('{"dist":37,"gps":{"fix":null}}', {"dist": 37}, "“gps.fix” is dropped"),
        (f"dist:37,{'n' * 33}:1", {"dist": 37}, f"“{'n' * 33}” is dropped because of its name"),
        (
            ",".join(f"sensor_{n}:1023" for n in range(40)),
            {f"sensor_{n}": 1023 for n in range(32)},
            "sensor_32",
        ),
        ("state:idle", {}, "values are not numbers"),
        ("512,800,37", {}, "its numbers need names"),
        ("a:" + "1" * 1100, {}, "1024 bytes"),
    ],
)
def test_what_is_dropped_is_named(line: str, kept: dict, named: str) -> None:
    bench = Bench()
    plug(bench)(line.encode() + b"\n")
    assert bench.seat().channels == kept
    assert named in hints(bench)


def test_a_port_of_unknown_make_is_a_board_until_it_sends_a_microbits_line() -> None:
    bench = Bench()
    send = plug(bench, "microbit:p", microbit_id="microbit:p")
    send(b"gas:800\n")
    assert (list(bench.board.sources), bench.seat().name) == (["board:p"], "Board")
    send(b"x:512\ngas:700\n")
    assert (list(bench.board.sources), bench.seat().name) == (["microbit:p"], "micro:bit")
    assert bench.seat().channels == {"gas": 700}


def test_a_boards_x_and_y_are_channels_too() -> None:
    bench = Bench()
    plug(bench)(b"x:512,y:0.25,sw:1\n")
    assert (bench.seat().steer, bench.seat().channels) == (0.5, {"x": 512, "y": 0.25, "sw": 1})


def test_pinning_steps_to_a_board_that_is_connected() -> None:
    bench = Bench()
    plug(bench)(LINE)
    bench.command("pin", kind="gamepad")
    assert bench.command("pin", cycle=True).result["source"] == "board:p"
    assert bench.command("pin", cycle=True).result["pinned"] is None


@pytest.mark.parametrize(
    ("line", "channels"),
    [
        ("dist:37,gyro.x:900", {"dist": 37, "gyro.x": 900}),
        ("dist: 9.81 m/s^2, Gyro X: 900", {"dist": 9.81, "Gyro_X": 900}),
        ('{"gyro":{"x":900,"on":true},"v":[1,2]}', {"gyro.x": 900, "gyro.on": 1, "v.1": 1, "v.2": 2}),
        ("Left pedal: 37,5 cm", {"Left_pedal": 37.5}),
    ],
)
def test_a_sensors_line_neither_steers_nor_makes_a_board_a_microbit(line: str, channels: dict) -> None:
    bench = Bench()
    plug(bench, "microbit:p", microbit_id="microbit:p")(line.encode() + b"\n")
    assert (bench.seat().kind, bench.seat().steer, bench.seat().channels) == ("board", 0, channels)


def test_a_gyroscope_beside_a_button_does_not_steer() -> None:
    bench = Bench()
    plug(bench)(b"b:1,gyro.x:900\n")
    assert (bench.seat().steer, bench.seat().throttle) == (0, 1)


@pytest.mark.parametrize("after", [b"Ready\r\n", b"\0\xffReady\r\n", b"wheel:512\r\n"])
def test_a_reset_in_the_middle_of_a_number_gives_no_wrong_value(after: bytes) -> None:
    bench = Bench(board={"lost_after_s": 5})
    send = plug(bench)
    send(LINE + b"wheel:512,gas:8")
    bench.run(1.5)
    send(after)
    assert (bench.seat().channels, hints(bench)) == (VALUES, "")


@pytest.mark.parametrize(
    ("before", "after"), [(b"dist:", b"37\n"), (b"dist:3", b"7\n"), (b"dist:37", b" cm\n")]
)
def test_a_slow_measurement_may_pause_its_line(before: bytes, after: bytes) -> None:
    bench = Bench()
    send = plug(bench)
    send(before)
    bench.run(1)
    send(after)
    assert bench.seat().channels == {"dist": 37}


def test_the_hints_of_a_boot_log_pass_and_those_of_a_fault_that_returns_stay() -> None:
    bench = Bench()
    send = plug(bench)
    send(b"rst:0x1 (POWERON_RESET),boot:0x13\r\nmode:DIO, clock div:1\r\nStatus: ready\r\n")
    assert "is dropped" in hints(bench)
    bench.run(10.5, lambda: send(LINE), step_s=0.1)
    assert (bench.seat().channels, hints(bench)) == (VALUES, "")
    send(b"wheel:512,dist:nan\r\n")
    bench.run(30, lambda: send(LINE), step_s=0.1)
    assert "“dist” is dropped" in hints(bench)


@pytest.mark.parametrize("line", [b"gas:800,x:5121x", b"x:512,ab:1gas:800", b"wheel:512gas:800"])
def test_lines_that_have_run_together_move_no_pedal_and_give_no_wrong_value(line: bytes) -> None:
    bench = Bench()
    bench.serial(line + b"\n")
    assert (bench.seat().steer, bench.seat().throttle, bench.seat().channels) == (0, 0, {})


def test_a_scripts_sample_has_all_of_its_channels() -> None:
    bench = Bench()
    bench.script(channels={"dist": 37, "=SUM(A1)": 1, "a\x1b[2J": 2})
    assert bench.seat().channels == {"dist": 37}
    assert "“=SUM(A1)” is dropped because of its name" in hints(bench)
    bench.script(channels={"other": 1})
    assert bench.seat().channels == {"other": 1}
    bench.script()
    assert bench.seat().channels == {}


@pytest.mark.parametrize(
    ("sample", "pedals"),
    [
        ({"throttle": 0.5, "brake": 0.5}, (0.5, 0.5)),
        ({"throttle": 7, "brake": -1}, (1, 0)),
        ({"y": 0.8, "brake": 0.25}, (0.8, 0.25)),
        ({"y": 0.8, "throttle": 0}, (0, 0)),
        ({"y": -0.4}, (0, 0.4)),
    ],
)
def test_a_script_has_two_pedals(sample: dict, pedals: tuple) -> None:
    bench = Bench()
    bench.script(**sample)
    assert (bench.seat().throttle, bench.seat().brake) == pedals
    assert bench.board.sources["script:s"].acting == any(pedals)


@pytest.mark.parametrize("rate_hz", [0.5, 3, 50, 200])
def test_a_rate_is_right_or_unknown_from_the_first_sample_and_after_silence(rate_hz: float) -> None:
    bench = Bench(script={"lost_after_s": 2.5})
    for _ in range(2):
        seen = []
        for _ in range(max(4, round(2.2 * rate_hz))):
            bench.script()
            bench.run(1 / rate_hz, step_s=0.1)
            seen.append(bench.board.sources["script:s"].rate_hz)
        known = seen[math.ceil(0.2 * rate_hz) :]
        assert known == pytest.approx([rate_hz] * len(known), rel=0.001)
        assert not any(seen[: -len(known)])
        bench.run(3, step_s=0.1)
        assert bench.board.sources["script:s"].rate_hz == 0


names = st.from_regex(r"[c-w][A-Za-z0-9_]{1,12}", fullmatch=True).filter(lambda name: "Error" not in name)
values = st.dictionaries(
    names, st.floats(-1e9, 1e9, width=32) | st.integers(-(2**32), 2**32), min_size=1, max_size=8
)


@given(values, st.sampled_from([":", "=", ": ", " = "]), st.sampled_from([",", ", ", ";", " ", "\t", "\r\n"]))
def test_any_named_numbers_come_back_exactly(sent: dict, mark: str, separator: str) -> None:
    for text in (separator.join(f"{name}{mark}{value}" for name, value in sent.items()), json.dumps(sent)):
        bench = Bench()
        plug(bench)(text.encode() + b"\n")
        assert bench.seat().channels == sent


many = st.integers(0, 40).map(lambda count: {f"c{number}": 1.0 for number in range(count)})
odd = st.dictionaries(st.text(max_size=40), st.floats(), max_size=3)


@given(st.lists(st.builds(dict.__or__, odd, many), max_size=3))
def test_whatever_is_sent_the_channels_keep_to_their_limits(samples: list[dict]) -> None:
    bench = Bench()
    send = plug(bench)
    for sample in samples:
        send(json.dumps(sample, ensure_ascii=False).encode() + b"\n")
        bench.script(channels=sample)
    for source in bench.board.sources.values():
        assert len(source.channels) <= MAX_CHANNELS
        assert all(math.isfinite(value) for value in source.channels.values())
        assert all(
            0 < len(name) <= 32 and name.isprintable() and name[0] not in "=+-@" for name in source.channels
        )
