"""The file that holds recordings, on good and bad disks."""

import io
import struct
import subprocess
import sys
import threading
import tracemalloc
import zlib

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError, recording
from anywheel_protocol.recording import SIGNATURE, Reader, Writer, check_new
from tests.rigs.processes import wait_until

VALUES = st.recursive(
    st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)

WRITES_THEN_IDLES = """
import sys
from anywheel_protocol.recording import Writer
writer = Writer(sys.argv[1], "drive", {}, print)
for number in range(100):
    writer.write(number)
sys.stdin.read()
"""


def frame(data, size=None):
    return struct.pack(">2sIcI", b"\x92\xce", zlib.crc32(data), b"\xc6", size or len(data)) + data


def start(version=1, kind="hub"):
    return SIGNATURE + frame(msgpack.packb({"version": version, "kind": kind, "header": {}}))


def read(path, data):
    with path.open("r+b" if path.exists() else "wb") as file:  # emptying a file first is slow on some disks
        file.write(data)
        file.truncate()
    reader = Reader(path, "hub")
    return list(reader), reader.cut


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("recording") / "scratch.awr"


@settings(max_examples=20)
@given(st.lists(VALUES, max_size=5))
def test_a_file_cut_at_any_byte_gives_every_record_before_the_cut(scratch, records):
    scratch.unlink(missing_ok=True)
    writer = Writer(scratch, "hub", {}, pytest.fail)
    ends = [len(start())]
    for record in records:
        writer.write(record)
        ends.append(ends[-1] + len(frame(msgpack.packb(record))))
    writer.close()
    whole = scratch.read_bytes()
    assert read(scratch, whole) == (records, False)
    for size in range(len(whole)):
        if size < ends[0]:
            with pytest.raises(UserError, match="at its very start"):
                read(scratch, whole[:size])
        else:
            assert read(scratch, whole[:size]) == (records[: sum(end <= size for end in ends[1:])], True)


@given(st.integers(0, 5 * 12 - 1), st.integers(1, 255))
def test_a_damaged_byte_never_gives_a_wrong_record(scratch, place, flip):
    body = bytearray(b"".join(frame(msgpack.packb(number)) for number in range(5)))
    body[place] ^= flip
    assert read(scratch, start() + body + frame(b"")) == (list(range(place // 12)), True)


@given(st.binary(min_size=1, max_size=30))
def test_any_bytes_under_a_right_checksum_are_a_record_or_a_cut(scratch, data):
    records, cut = read(scratch, start() + frame(data) + frame(b""))
    assert len(records) == (0 if cut else 1)


@pytest.mark.parametrize(
    "hostile",
    [
        frame(b"x", 2**32 - 1),
        frame(b"\xdd\x7f\xff\xff\xff"),
        frame(b"\xdf\x7f\xff\xff\xff"),
        frame(b"\x91" * 10**5),
    ],
    ids=["frame", "list", "map", "depth"],
)
def test_a_wild_length_claims_no_memory(tmp_path, hostile):
    tracemalloc.start()
    try:
        assert read(tmp_path / "a.awr", start() + frame(b"\x07") + hostile) == ([7], True)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"time_s,steer\n", "not an Anywheel recording"),
        (start(kind="drive"), "is a drive recording.*anywheel replay"),
        (start(version=2), "version 2.*Update Anywheel"),
    ],
    ids=["other file", "other kind", "newer"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path / "a.awr", data)


def test_no_file_is_overwritten_and_a_check_leaves_nothing(tmp_path):
    path = tmp_path / "a.awr"
    check_new(path)
    assert not path.exists()
    path.write_bytes(b"precious")
    for attempt in (check_new, lambda path: Writer(path, "hub", {}, pytest.fail)):
        with pytest.raises(UserError, match="already exists"):
            attempt(path)
    assert path.read_bytes() == b"precious"
    with pytest.raises(UserError, match="folder does not exist"):
        check_new(tmp_path / "missing" / "a.awr")


def test_records_reach_the_file_with_nothing_more_written_and_outlive_a_kill(tmp_path):
    path = tmp_path / "a.awr"
    with subprocess.Popen([sys.executable, "-c", WRITES_THEN_IDLES, path], stdin=subprocess.PIPE) as process:
        wait_until(lambda: path.exists() and path.read_bytes().endswith(frame(msgpack.packb(99))))
        process.kill()
    reader = Reader(path, "drive")
    assert (list(reader), reader.cut) == (list(range(100)), True)


def test_a_disk_that_hangs_holds_nobody_up_and_leaves_no_gap(tmp_path, monkeypatch):
    answers, warnings = threading.Event(), []

    class Hanging(io.FileIO):
        def write(self, data):
            assert answers.wait(30)
            return super().write(data)

    monkeypatch.setattr(recording, "create_new", lambda path: Hanging(path, "x"))
    writer = Writer(tmp_path / "a.awr", "hub", {}, warnings.append)
    for number in range(40):
        writer.write([number, bytes(2**20)])
    answers.set()
    writer.close()
    reader = Reader(tmp_path / "a.awr", "hub")
    assert ([number for number, _ in reader], reader.cut) == (list(range(16)), True)
    assert len(warnings) == 1 and "too slow" in warnings[0]


def test_a_record_that_cannot_be_stored_warns_instead_of_raising(tmp_path):
    warnings = []
    writer = Writer(tmp_path / "a.awr", "hub", {}, warnings.append)
    for record in (1, object(), 2, object()):
        writer.write(record)
    writer.close()
    assert (list(Reader(tmp_path / "a.awr", "hub")), len(warnings)) == ([1], 1)
