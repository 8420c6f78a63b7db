"""Writes to a serial port from a thread, so that a board that does not read holds up nothing else."""

import contextlib
import queue
import threading

import serial

_MOST_WAITING = 16


class SerialWriter:
    """It starts its thread, and touches the port, only once there is something to write."""

    def __init__(self, port: serial.Serial) -> None:
        self._port = port
        self._waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._closed = False

    def write(self, data: bytes) -> None:
        """Never blocks. What a stuck port has no room for is dropped."""
        if data and not self._closed and self._waiting.qsize() < _MOST_WAITING:
            self._waiting.put(data)
            if self._thread is None:
                thread = threading.Thread(target=self._run, name=f"to {self._port.port}", daemon=True)
                thread.start()
                self._thread = thread

    def close(self) -> None:
        """Call it before the port is closed, and not on the event loop."""
        self._closed = True
        self._waiting.put(b"")
        if self._thread is not None:
            with contextlib.suppress(Exception):  # an unplugged port raises whatever its driver likes
                self._port.cancel_write()
                self._thread.join(0.1)
                self._port.reset_output_buffer()  # or closing would wait for the board to read it

    def _run(self) -> None:
        with contextlib.suppress(Exception):  # the port's reader notices that it has gone, and says so
            while (data := self._waiting.get()) and not self._closed:
                self._port.write(data)
