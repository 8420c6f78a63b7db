"""A CSV file that grows while a run goes on."""

import io
import signal
import sys
from contextlib import suppress
from pathlib import Path

from anywheel_plumbing.drafts import is_stream
from anywheel_plumbing.standard_output import is_standard_output, open_standard_output, output_name
from anywheel_protocol.outputs import save_output, writing
from anywheel_renderer.phrases import say


class RowFile:
    """A CSV file that is written as the rows come.

    It holds whole rows only, even after a kill or on a full disk. Writing a row never raises.
    """

    def __init__(self, path: Path, header: str, *, rows_a_write: int, new: bool = False) -> None:
        """An old file stays if there is no room for the header. With `new`, there must be none."""
        self._path, self._rows_a_write = path, rows_a_write
        self._waiting: list[str] = []
        self.failed = False
        if is_standard_output(path) or is_stream(path):
            self._waiting.append(header)
        else:
            save_output(path, f"{header}\n".encode(), new=new)
        with writing(path):
            self._file = open_standard_output() if is_standard_output(path) else io.FileIO(path, "ab")

    def write(self, row: str) -> None:
        if not self.failed:
            self._waiting.append(row)
            if len(self._waiting) >= self._rows_a_write:
                self.flush()

    def stop_if_unread(self) -> None:
        """End the run if the rows go to a pipe whose reader has left, as `head` does."""
        if self.failed and is_standard_output(self._path):
            signal.raise_signal(signal.SIGINT)

    def flush(self) -> None:
        data, written = "".join(f"{row}\n" for row in self._waiting).encode(), 0
        self._waiting.clear()
        try:
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            self.failed = True
            with suppress(OSError):
                self._file.truncate(self._file.tell() - len(data[:written].rpartition(b"\n")[2]))
            with suppress(OSError):  # the warning may be bound for the same disk
                print(
                    say("shell.log_stops", file=output_name(self._path), reason=error.strerror),
                    file=sys.stderr,
                )

    def close(self) -> None:
        self.flush()
        with writing(self._path):
            self._file.close()
