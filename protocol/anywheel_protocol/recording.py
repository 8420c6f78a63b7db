"""The append-only file of a hub's or drive's recording. docs/reference/recording-format.md has its bytes."""

import io
import os
import struct
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from anywheel_plumbing.standard_output import (
    is_standard_output,
    open_standard_output,
    output_name,
    refuse_terminal,
)
from anywheel_protocol.errors import UserError
from anywheel_protocol.phrases import say

RECORDING_VERSION = 1
SIGNATURE = msgspec.msgpack.encode("anywheel recording")
MAX_RECORD_BYTES = 4 * 2**20
MAX_WAITING_BYTES = 16 * 2**20
WRITE_EVERY_S = 0.2
CLOSE_WAIT_S = 5.0

_SEARCH_BYTES = 2**18
_OPENED_BY = {"hub": "anywheel hub --play", "drive": "anywheel replay"}

# A frame is the msgpack array [uint32 checksum, bin32 record], so any msgpack library can walk the file.
_FRAME = struct.Struct(">2sIcI")
_ARRAY_AND_UINT32, _BIN32 = b"\x92\xce", b"\xc6"


class _Label(msgspec.Struct):
    """The first record. Its shape is the same in every version."""

    version: int
    kind: str
    header: dict[str, Any]


def check_new(path: Path | str) -> None:
    """Raises UserError unless a new file can be made there. It leaves nothing behind."""
    create_new(path).close()
    if not is_standard_output(path):
        Path(path).unlink()


def create_new(path: Path | str) -> io.FileIO:
    """Opens a file that did not exist, unbuffered, or raises UserError. `-` is standard output."""
    if is_standard_output(path):
        refuse_terminal(path, say("recording.noun"))
        return open_standard_output()
    try:
        return Path(path).open("xb", buffering=0)
    except FileExistsError:
        raise UserError(say("output.exists", path=path)) from None
    except FileNotFoundError:
        raise UserError(say("recording.no_folder", path=path)) from None
    except OSError as error:
        raise UserError(say("recording.unwritable", path=path, reason=error.strerror)) from None


class Writer:
    """Appends records from a thread of its own.

    After any trouble it calls `warn` once, from either thread, and records no more: a file never has a gap.
    """

    def __init__(
        self, path: Path | str, kind: str, header: dict[str, Any], warn: Callable[[str], None]
    ) -> None:
        self.path = Path(path)
        self._warn = warn
        self._encoder = msgspec.msgpack.Encoder(enc_hook=_plain)
        start = SIGNATURE + _frame(self._encoder.encode(_Label(RECORDING_VERSION, kind, header)))
        self._file = create_new(path)
        self._waiting = deque([start])
        # Each total has one writer, so the two threads need no lock for them.
        self._queued_bytes, self._written_bytes = len(start), 0
        self._failure = threading.Lock()
        self._closing = threading.Event()
        _ = say.texts  # read now, since the disk that fails may be the one that holds the phrases
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)
        self._thread.start()

    @property
    def failed(self) -> bool:
        """Whether the recording stopped early."""
        return self._failure.locked()

    def write(self, record: Any) -> None:
        """Queues the record as it is now. It never waits for the disk and never raises."""
        if self.failed or self._closing.is_set():
            return
        try:
            data = self._encoder.encode(record)
        except (TypeError, ValueError, OverflowError, RecursionError, msgspec.EncodeError) as error:
            self._fail(say("recording.bad_record", error=error))
            return
        if len(data) > MAX_RECORD_BYTES:
            self._fail(say("recording.large_record"))
        elif self._queued_bytes - self._written_bytes > MAX_WAITING_BYTES:
            self._fail(say("recording.slow_disk"))
        else:
            self._queued_bytes += _FRAME.size + len(data)
            self._waiting.append(_frame(data))

    def close(self) -> None:
        """Writes what is waiting, and the end mark. It gives up on a disk that hangs."""
        if self._closing.is_set():
            return
        if not self.failed:
            self._waiting.append(_frame(b""))
        self._closing.set()
        self._thread.join(CLOSE_WAIT_S)
        if self._thread.is_alive():
            self._fail(say("recording.stuck_disk"))

    def _run(self) -> None:
        try:
            with self._file:
                self._drain()
                while not self._closing.wait(WRITE_EVERY_S):
                    self._drain()
                self._drain()
                # Only here: a slow sync would hold records back, and what is written outlives a kill anyway.
                if not is_standard_output(self.path):
                    os.fsync(self._file.fileno())
        except OSError as error:
            self._fail(error.strerror or str(error))
            self._waiting.clear()
            if not self._written_bytes and not is_standard_output(self.path):
                with suppress(OSError):  # an empty file would only block its name
                    self.path.unlink()

    def _drain(self) -> None:
        rest = memoryview(b"".join([self._waiting.popleft() for _ in range(len(self._waiting))]))
        while rest:
            count = self._file.write(rest)
            self._written_bytes += count
            rest = rest[count:]

    def _fail(self, cause: str) -> None:
        if self._failure.acquire(blocking=False):
            self._warn(say("recording.stopped", file=output_name(self.path), cause=cause))


class Reader:
    """Iterates over the records, as plain values, any number of times. It holds one record at a time.

    Once an iteration has ended, `cut` says whether the file stopped short of its end mark.
    """

    def __init__(self, path: Path | str, kind: str) -> None:
        self.path = Path(path)
        self.cut = False
        with self._open() as file:
            start = file.read(len(SIGNATURE))
            if not SIGNATURE.startswith(start):
                raise UserError(say("recording.not_one", path=path))
            try:
                label = decode_record(_read_frame(file) or b"", _Label)
            except UNREADABLE:
                raise UserError(say("recording.no_start", path=path)) from None
            self.first_offset = file.tell()
        if label.version > RECORDING_VERSION:
            raise UserError(
                say("recording.newer", path=path, version=label.version, recording_version=RECORDING_VERSION)
            )
        if label.kind != kind:
            if label.kind not in _OPENED_BY:
                raise UserError(say("recording.unknown_kind", path=path))
            raise UserError(
                say(
                    "recording.other_kind",
                    path=path,
                    found=label.kind,
                    wanted=kind,
                    command=_OPENED_BY[label.kind],
                )
            )
        self.header = label.header

    def __iter__(self) -> Iterator[Any]:
        for _, data in self.frames(self.first_offset):
            try:
                record = decode_record(data)
            except UNREADABLE:
                self.cut = True
                return
            yield record

    def frames(self, offset: int) -> Iterator[tuple[int, bytes]]:
        """The place and the bytes of each record, from the one at this place in the file."""
        with self._open() as file:
            file.seek(offset)
            while data := _read_frame(file):
                yield offset, data
                offset += _FRAME.size + len(data)
            self.cut = data is None

    def search(self, name: str, last_bytes: int | None = None) -> Iterator[bytes]:
        """The records that are short arrays and begin with this name, in the whole file or in its end.

        It is quick, because it reads no other record. So it does not stop at damage.
        """
        mark = msgspec.msgpack.encode(name)
        with self._open() as file:
            size = file.seek(0, os.SEEK_END)
            for start in range(max(self.first_offset, size - (last_bytes or size)), size, _SEARCH_BYTES):
                file.seek(start)
                piece, found = file.read(_SEARCH_BYTES + len(mark) - 1), -1
                while (found := piece.find(mark, found + 1)) >= 0:
                    file.seek(start + found - 1 - _FRAME.size)
                    if data := _read_frame(file):
                        yield data

    def has_end_mark(self) -> bool:
        with self._open() as file:
            file.seek(-_FRAME.size, os.SEEK_END)
            return _read_frame(file) == b""

    def _open(self) -> IO[bytes]:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise UserError(say("recording.unreadable", path=self.path, reason=error.strerror)) from None


UNREADABLE = (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError)


def _frame(data: bytes) -> bytes:
    return _FRAME.pack(_ARRAY_AND_UINT32, zlib.crc32(data), _BIN32, len(data)) + data


def _read_frame(file: IO[bytes]) -> bytes | None:
    """The next record's bytes: empty at the end mark, and None at a cut or damage."""
    try:
        opening, checksum, marker, size = _FRAME.unpack(file.read(_FRAME.size))
        if (opening, marker) != (_ARRAY_AND_UINT32, _BIN32) or size > MAX_RECORD_BYTES:
            return None
        data = file.read(size)
    except (struct.error, OSError):
        return None
    return data if len(data) == size and zlib.crc32(data) == checksum else None


def decode_record(data: bytes, shape: Any = Any) -> Any:
    """Raises one of UNREADABLE at damage."""
    # A first pass that builds nothing, so that a list cannot claim memory for items that are not there.
    msgspec.msgpack.decode(data, type=msgspec.Raw)
    value = msgspec.msgpack.decode(data, type=shape)
    # Refuses keys that are neither text nor numbers, since what is read goes on into JSON.
    msgspec.to_builtins(value, builtin_types=(bytes,), str_keys=True, enc_hook=repr)
    return value


def _plain(value: Any) -> Any:
    """Lets records hold paths, and numpy's numbers and arrays."""
    if isinstance(value, Path):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is not a msgpack value")
