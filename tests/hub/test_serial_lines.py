import itertools
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.sources.serial_lines import Fault, Line, LineReader
from tests.rigs.bench import Bench

CAPTURES = Path(__file__).parents[1] / "data" / "serial"
POSES = {(0, 0), (512, 1), (-1024, -1), (208, 0)}

# For each capture of real firmware: the samples after its first line, the lines skipped, and poses it holds.
EXPECTED: dict[str, tuple[int, int, set[tuple[int, int]]]] = {
    "jssim_radio_bridge.bin": (150, 0, {(0, 0), (512, 1), (-1023, -1), (200, 0)}),
    "makecode_showArrow_blocking.bin": (13, 0, POSES),
    "makecode_unpadded.bin": (334, 0, POSES),
    "makecode_v2_sweep_padded.bin": (135, 0, {(0, 0), (998, 0), (-190, 0)}),
    "makecode_writeLine_writeValue.bin": (368, 1, set()),
    "makecode_writeNumbers_padded.bin": (316, 0, POSES),
    "micropython_ctrl_c_ctrl_d.bin": (73, 6, {(0, 0)}),
    "micropython_print.bin": (261, 0, POSES),
}


def read(*chunks: bytes) -> list[Line | Fault]:
    reader = LineReader()
    return [result for chunk in (b"\n", *chunks) for result in reader.feed(chunk, 0)]


@pytest.mark.parametrize("capture", sorted(CAPTURES.glob("*.bin")), ids=lambda path: path.name)
@pytest.mark.parametrize("chunk_bytes", [1, 64])
def test_captures_of_real_firmware(capture: Path, chunk_bytes: int) -> None:
    data, reader = capture.read_bytes(), LineReader()
    results = [
        r for at in range(0, len(data), chunk_bytes) for r in reader.feed(data[at : at + chunk_bytes], 0)
    ]
    lines = [result for result in results if isinstance(result, Line)]
    samples, skipped, poses = EXPECTED[capture.name]
    assert (len(lines), len(results) - len(lines)) == (samples, skipped)
    assert poses <= {(line.x, line.ab) for line in lines}


def test_a_padded_line_split_at_any_byte_is_one_sample() -> None:
    data = b"\0-512,1" + b" " * 30 + b"\r\n"
    for at in range(len(data) + 1):
        assert read(data[:at], data[at:]) == [Line(-512, 1)]


def test_the_first_line_may_be_a_tail_and_is_dropped() -> None:
    assert LineReader().feed(b"12,1\r\n-512,0\r\n", 0) == [Line(-512, 0)]


def test_both_halves_of_an_overflow_are_dropped() -> None:
    assert read(b"-5<DAPLink:Overflow>\n24,1\r\n-512,0\r\n") == [Fault.GARBLED, Line(-512, 0)]


@pytest.mark.parametrize(
    "junk",
    [
        *(b"abc,1", b"5,", b",1", b"5", b"nan,1", b"inf,1", b"1e999,1", b"\xff\x00", b"51\x000,0", b"5_0,1"),
        *(b"1,512", b"512,5,1", b"5,,1", b"1,0,2,0,3", b"x:nan", b"ab:2", b"()", b'"', b"5 12,1"),
        *(b"12, 1)", b"True False", b"1 2 3 4 True False", b'{"t":1,"s":0}', b'{"t":1,"s":0,"n":"x","v":5'),
        *(b"Traceback (most recent call last):", b'  File "main.py", line 7, in <module>', b"NameError: x"),
    ],
)
def test_junk_is_skipped_and_counted_and_the_next_line_works(junk: bytes) -> None:
    bench = Bench()
    source = bench.serial(junk + b"\r\n")
    assert (source.dropped, source.live) == (1, False)
    bench.serial(b"1024,0\r\n")
    assert bench.seat().steer == 1


@pytest.mark.parametrize(
    "spelling",
    [
        *(b"512;1\n", b"512, 1\r", b"512 1\n", b"512\t1\n", b"512|1\n", b"+512.0,1.0\n", b"512,0;1\n"),
        *(b"(512, 1)\n", b"[512, True]\n", b"512,1,\n", b"x:512\r\nab:1\r\n", b"AB = 1\nX = 512\n"),
        *(b"x:512,ab:1\n", b"x=512 ab=1\n", b"{'x': 512, 'ab': 1}\n", b"x:512,t:9,ab:1\n"),
    ],
)
def test_other_spellings_read_the_same(spelling: bytes) -> None:
    bench = Bench()
    assert bench.serial(spelling).dropped == 0
    assert bench.seat().raw == {"x": 512, "ab": 1}


@pytest.mark.parametrize(
    ("report", "controls"),
    [("serial_x_a_b_with_a_held.txt", (0.444, 0, 1)), ("serial_radio_packet_json.txt", (0.444, 1, 0))],
)
def test_reported_programs_drive(report: str, controls: tuple[float, float, float]) -> None:
    bench = Bench()
    bench.run(1, lambda: bench.serial((CAPTURES / report).read_bytes()))
    source, seat = bench.serial(b""), bench.seat()
    assert (seat.steer, seat.throttle, seat.brake) == pytest.approx(controls, abs=0.001)
    assert (source.dropped, source.hints) == (0, [])


# {A} is a truth as MicroPython prints it, {a} as MakeCode does, and {a1} is 1 or 0.
TWO_BUTTONS = [
    *("512 {A} {B}", "512,{a},{b}", "512;{a};{b}", "512:{a}:{b}", "512{a}{b}", "512 , {A} , {B}"),
    *("(512, {A}, {B})", "['512', '{A}', '{B}']", "{A} {B} 512", "512 {A} {B} True", "512,0;{a};{b}"),
    *("512 -80 {A} {B}", "512 0 {A} {B}", "(512, -80, 1000) {A} {B}", "((512, 0, 0), {A}, {B})"),
    *("x:512\na:{a1}\nb:{b1}", "b: {b}\nx: 512\na: {a}", "X: 512 A: {A} B: {B}", "x 512 a {A} b {B}"),
    *("{{'b': {B}, 'x': 512, 'a': {A}}}", "x,512,a,{a1},b,{b1}", "('x:', 512, 'a:', {A}, 'b:', {B})"),
    *("acceleration.x:512\nbuttonA:{a1}\nbuttonB:{b1}", "Accel X = 512, Button A = {A}, Button B = {B}"),
    *(
        "x=512 a_pressed={A} b_pressed={B}",
        "x,a,b\n512,{a1},{b1}",
        "Time (seconds),b,a,x\n1.20,{b1},{a1},512",
    ),
    *("None\n512 {A} {B}\nNone", "b'512,{A},{B}'", r"(b'\x01\x00\x01512,{A},{B}', -52, 90417)"),
    *('{{"t":9,"s":0,"n":"512,{a},{b}"}}', '{{"t":9,"s":0,"b":"512,{a},{b}"}}', "@K4,512,{A},{B}"),
    '{{"t":1,"s":0,"n":"x","v":512}}\n{{"t":2,"s":0,"n":"a","v":{a1}}}\n{{v:{b1},t:3,s:0,n:"b"}}',
]


@pytest.mark.parametrize("spelling", TWO_BUTTONS)
def test_buttons_a_and_b_apart_are_the_brake_and_the_throttle(spelling: str) -> None:
    for a, b in itertools.product((False, True), repeat=2):
        text = spelling.format(A=a, B=b, a=str(a).lower(), b=str(b).lower(), a1=int(a), b1=int(b))
        bench = Bench()
        bench.run(1, partial(bench.serial, text.encode() + b"\r\n"), step_s=0.1)
        assert bench.serial(b"").dropped == 0
        seat = bench.seat()
        assert (seat.raw["x"], seat.raw["both"]) == (512, a and b)
        assert (seat.brake, seat.throttle) == (a and not b, b and not a)


def test_an_a_or_b_that_is_no_button_moves_no_pedal() -> None:
    assert read(b"x:512,b:200\nb:200\n") == [
        Line(512, 0, channels={"b": 200}, controls={"x": 512}),
        Line(0, 0, drives=False, channels={"b": 200}),
    ]
    assert read(b"x:512,ab:0,b:1\n") == [Line(512, 0, controls={"x": 512, "ab": 0, "b": 1})]


@pytest.mark.parametrize("new_program", [b"\0", b"0,0\n", b"Traceback (most recent call last):\n"])
def test_a_title_row_ends_with_its_program(new_program: bytes) -> None:
    assert read(b"x,a,b\n", new_program, b"512,1,0\n")[-1] == Line(512, 1, 0)


@pytest.mark.parametrize("title", [b"a,x", b"ab,x", b"t,x", b"t,x,ab"])
def test_a_title_row_that_does_not_fit_a_line_is_not_used(title: bytes) -> None:
    assert read(title + b"\n-1024,0\n")[-1] == Line(-1024, 0)


def test_radio_packets_with_serial_numbers_keep_their_senders_apart() -> None:
    packets = [(-2, "x", 512), (255, "x", -100), (-2, "ab", 1), (255, "ab", -1)]
    lines = read(*(b'{"t":5,"s":%d,"n":"%b","v":%d}\r\n' % (s, n.encode(), v) for s, n, v in packets))
    assert [(line.remote, line.x, line.ab) for line in lines[2:]] == [("FFFFFFFE", 512, 1), ("FF", -100, -1)]


@pytest.mark.parametrize(
    ("packet", "fault"),
    [(b'{"t":5,"s":0,"v":512}', Fault.GARBLED), (b'{"t":5,"s":0,"n":"temp","v":"hot"}', Fault.NO_NUMBER)],
)
def test_a_radio_packet_gets_the_hint_for_what_it_carries(packet: bytes, fault: Fault) -> None:
    assert read(packet + b"\n") == [fault]


def test_a_microbit_whose_names_do_not_drive_gets_a_hint() -> None:
    source = Bench().serial(b"tilt:512\r\n" * 5)
    assert (source.channels, source.steer.target, source.hints) == ({"tilt": 512}, 0, ["hint.unknown_name"])


def test_a_named_button_that_is_no_longer_sent_lets_go() -> None:
    bench = Bench()
    bench.serial(b"ab:1\n")
    bench.run(3, lambda: bench.serial(b"x:0\n"))
    assert (bench.seat().status, bench.seat().throttle) == ("live", 0)


def test_endless_digits_take_bounded_memory_and_name_the_right_block() -> None:
    bench = Bench()
    tracemalloc.start()
    for _ in range(2000):
        bench.serial(b"5121" * 250)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 200_000
    assert '"serial write numbers"' in bench.command("info").result["sources"][0]["hints"][0]
    assert bench.serial(b"5,1\n0,0\n").samples == 1


@pytest.mark.parametrize("round_of_lines", [b"0,1\r\n", b"x:0\r\nab:1\r\n", b"0,1\r\n0,1\r\n"])
def test_a_slow_program_stays_live_and_gets_a_hint(round_of_lines: bytes) -> None:
    bench = Bench()
    for _ in range(12):
        source = bench.serial(round_of_lines)
        bench.run(0.62)
        assert bench.seat().status == "live"
    assert source.hints == ["hint.slow"]
    bench.run(3 * 0.62 - 0.62 + 0.04)
    assert bench.seat().status == "lost"


pieces = st.sampled_from([*(bytes([byte]) for byte in b"019,;-.:= ()\r\n\0\xffe"), b"x", b"ab", b"both"])
pieces |= st.sampled_from([b"a", b"True", b"false", b'{"t":1,"s":', b',"n":"', b'","v":', b"}", b"b'", b"'"])


@given(st.binary(max_size=600) | st.lists(pieces, max_size=80).map(b"".join))
def test_any_bytes_leave_the_controls_in_range_and_the_reader_working(data: bytes) -> None:
    bench = Bench()
    bench.serial(data)
    assert -1 <= bench.seat().steer <= 1
    bench.serial(b"\n\n-1024,0\n")
    assert bench.seat().steer == -1


@given(st.lists(pieces, max_size=60).map(b"".join), st.integers(0, 60))
def test_where_the_bytes_are_split_makes_no_difference(data: bytes, at: int) -> None:
    assert read(data[:at], data[at:]) == read(data)


@given(
    st.integers(-8192, 8192),
    st.integers(-1, 1),
    st.integers(-2048, 2048),
    st.booleans(),
    st.sampled_from([",", ", ", ";", " "]),
)
def test_any_four_values_come_back(x: int, ab: int, y: int, both: bool, separator: str) -> None:
    text = separator.join(map(str, (x, ab, y, int(both))))
    assert read(text.encode() + b"\r\n") == [Line(x, ab, y, both)]
