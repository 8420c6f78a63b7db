import tracemalloc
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
    "makecode_writeLine_writeValue.bin": (0, 369, set()),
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


def test_other_names_are_skipped_with_a_hint() -> None:
    source = Bench().serial(b"tilt:512\r\n")
    assert (source.samples, source.hints) == (0, ["hint.unknown_name"])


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
