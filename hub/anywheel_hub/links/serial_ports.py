"""Keeps every micro:bit's and chosen board's port open and read.

Windows cannot select on a COM port, and any port can hang while opening, so each has a thread. The threads
only move bytes; all state is changed on the event loop.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter, perf_counter_ns

import serial

from anywheel_hub.announcer import Announcer
from anywheel_hub.links import usb
from anywheel_hub.links.port_list import PortList
from anywheel_hub.links.serial_choices import SerialChoices
from anywheel_hub.links.serial_sources import SerialSources
from anywheel_hub.links.serial_writer import SerialWriter
from anywheel_hub.sources.serial_lines import Greeting
from anywheel_hub.switchboard import Switchboard

SCAN_EVERY_S = 0.75

_CHUNK_BYTES = 2048
_READ_TIMEOUT_S = 0.25
_SILENT_AFTER_S = 4.0
_SCANS_BEFORE_DRIVE_HINT = 6  # the drive can appear a little before the port
_CLOSING_S = 0.2
_FOR_ANY_BOARD = {f"serial.{key}": f"board.{key}" for key in ("found", "gone", "busy", "silent")}


class Connection:
    """One attempt to open a port, and what is read from it."""

    def __init__(self, board: usb.Board, baud: int, ports: "SerialPorts") -> None:
        self.board, self.baud = board, baud
        self.source_id: str | None = None  # once open
        self.sources: SerialSources | None = None
        self.writer: SerialWriter | None = None
        self.consumed = threading.Event()
        self._ports = ports
        self._serial: serial.Serial | None = None
        self._stopping = False
        self.thread = threading.Thread(target=self._run, name=f"serial {board.port}", daemon=True)

    def stop(self) -> None:
        self._stopping = True
        self.consumed.set()
        if self._serial is not None:
            with contextlib.suppress(OSError, TypeError, AttributeError):  # it has just closed by itself
                self._serial.cancel_read()

    def _run(self) -> None:
        ports, failure = self._ports, None
        try:
            port = serial.Serial(self.board.port, self.baud, timeout=_READ_TIMEOUT_S, exclusive=True)
            with port as self._serial, contextlib.closing(SerialWriter(port)) as self.writer:
                self._serial.reset_input_buffer()
                ports.on_loop(ports.opened, self)
                self._read(self._serial)
        except Exception as error:  # drivers raise more than SerialException, such as termios.error
            failure = error
        ports.on_loop(ports.closed, self, failure)

    def _read(self, port: serial.Serial) -> None:
        complain_at_s: float | None = perf_counter() + _SILENT_AFTER_S
        while not self._stopping:
            if data := port.read(1):
                data += port.read(min(port.in_waiting, _CHUNK_BYTES))
                if data.strip(b"\0"):
                    complain_at_s = None
                # One chunk at a time, so that a flood waits in the driver and not in the loop's queue.
                self.consumed.clear()
                self._ports.on_loop(self._ports.received, self, data)
                if not self._stopping:
                    self.consumed.wait()
            elif complain_at_s is not None and perf_counter() > complain_at_s:
                complain_at_s = None
                self._ports.on_loop(self._ports.report, self, "serial.silent")


class SerialPorts:
    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        board: Switchboard,
        announcer: Announcer,
        publish: Callable[[], None],
        given: Sequence[str],
        search_usb: bool,
        baud: int | None = None,
    ) -> None:
        self.choices = SerialChoices(board, baud)
        self._loop = loop
        self._board = board
        self._announcer = announcer
        self._publish = publish
        self._given = given
        self._search_usb = search_usb
        self._connections: dict[str, Connection] = {}
        self._reported: dict[str, str] = {}
        self._microbit_reports: dict[str, str] = {}
        self._released_until_s: dict[str | None, float] = {}  # None stands for every port
        self._stopping = threading.Event()
        if given or search_usb:
            threading.Thread(target=self._scan, name="serial scan", daemon=True).start()

    @property
    def reports(self) -> Mapping[str, str]:
        """The key of the latest message about each port that may be a micro:bit's. It stays up to date."""
        return self._microbit_reports

    def state_of(self, board: usb.Board) -> str:
        """How a wanted board's port is: open, opening, released, busy, denied, missing or failed."""
        if self._is_released(board):
            return "released"
        if (connection := self._connections.get(board.port)) and connection.source_id is not None:
            return "open"
        state = self._reported.get(board.port, "").removeprefix("serial.")
        return state if state in ("busy", "denied", "missing", "failed") else "opening"

    def release(self, port: str | None, seconds: float) -> list[str]:
        """Closes that port, or all, and leaves it alone for a while. 0 seconds ends a release."""
        now_s = perf_counter()
        self._released_until_s = {
            p: until_s for p, until_s in self._released_until_s.items() if until_s > now_s
        }
        self._released_until_s[port] = now_s + seconds
        closing = [each for each in self._connections.values() if seconds and port in (None, each.board.port)]
        for connection in closing:
            connection.stop()
        for connection in closing:
            connection.thread.join(max(0.0, now_s + _CLOSING_S - perf_counter()))
        return [connection.board.port for connection in closing if connection.source_id is not None]

    def tick(self, now_ns: int) -> None:
        for connection in self._connections.values():
            if connection.sources and connection.writer:
                connection.writer.write(connection.sources.news(now_ns))

    def close(self) -> None:
        self._stopping.set()
        self.release(None, SCAN_EVERY_S)

    def on_loop(self, callback: Callable[..., None], *args: object) -> None:
        """Runs a call on the event loop. It is the only method that other threads may use."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, *args)

    def opened(self, connection: Connection) -> None:
        in_use = {each.source_id for each in self._connections.values() if each.source_id is not None}
        board, port = connection.board, connection.board.port
        may_be_microbit = self.choices.may_be_microbit(board)
        is_other = board.make == "other" or (board.make == "unknown" and not may_be_microbit)
        connection.source_id = usb.source_id_for(board, in_use, "board" if is_other else "microbit")

        def greeted(greeting: Greeting) -> None:
            self._announcer.tell(
                f"serial.{greeting.role}", port=port, group=greeting.group, name=greeting.name
            )

        connection.sources = SerialSources(
            self._board,
            connection.source_id,
            greeted,
            perf_counter_ns(),
            self.choices.name(board),
            microbit_id=f"microbit:{port}" if may_be_microbit else None,
            baud=connection.baud,
        )
        self.report(connection, "serial.found")

    def received(self, connection: Connection, data: bytes) -> None:
        try:
            if connection.sources is not None and connection.sources.feed(data, perf_counter_ns()):
                self._publish()
        finally:
            connection.consumed.set()

    def closed(self, connection: Connection, failure: Exception | None) -> None:
        port = connection.board.port
        del self._connections[port]
        if connection.source_id is None and failure is not None:
            self.report(connection, usb.explain(failure), reason=failure)
            return
        if connection.sources is not None:
            connection.sources.unplug(perf_counter_ns())
            self._publish()
        if not self._stopping.is_set():
            self.report(connection, "serial.gone")

    def report(self, connection: Connection, key: str, reason: object = "") -> None:
        """Prints a message about a port once, however often the port is tried."""
        port, make = connection.board.port, connection.board.make
        previous = self._reported.get(port)
        if key != previous and (previous, key) != ("serial.gone", "serial.missing"):
            self._reported[port] = key
            if make != "other":
                self._microbit_reports[port] = key
            if make != "microbit":
                key = _FOR_ANY_BOARD.get(key, key)
            self._announcer.tell(key, port=port, reason=reason, baud=connection.baud)

    def _scan(self) -> None:
        scans_without_port, ports = 0, PortList()
        while True:
            listed = ports.read() if self._search_usb else []
            boards = usb.list_devices(self._given, listed)
            if boards or self.choices.present:
                self.on_loop(self._connect, boards)
            drive_only = not usb.find_boards(self._given, listed) and usb.has_drive(usb.drive_places())
            scans_without_port = scans_without_port + 1 if drive_only else 0
            if scans_without_port == _SCANS_BEFORE_DRIVE_HINT:
                self.on_loop(self._announcer.tell, "serial.drive_only")
            if self._stopping.wait(SCAN_EVERY_S):
                return

    def _connect(self, boards: list[usb.Board]) -> None:
        """Brings the open ports into line with what is plugged in and chosen."""
        choices = self.choices
        before, choices.present = choices.present, boards
        for board in boards:
            if connection := self._connections.get(board.port):
                if not choices.is_wanted(connection.board) or connection.baud != choices.baud(
                    connection.board
                ):
                    connection.stop()
            elif choices.is_wanted(board) and not self._is_released(board):
                connection = self._connections[board.port] = Connection(board, choices.baud(board), self)
                connection.thread.start()
            elif choices.is_offered(board) and board not in before:
                self._announcer.tell("board.offered", port=board.port, name=board.name or board.identity)

    def _is_released(self, board: usb.Board) -> bool:
        return any(perf_counter() < self._released_until_s.get(port, 0.0) for port in (None, board.port))
