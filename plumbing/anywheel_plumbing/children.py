"""Starts and stops child processes. `stopping.py` is the other half, which runs in the child."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

_STOP_S = 5.0
_LOOK_S = 0.002  # `wait` with a timeout looks only every 50 ms

Output = int | IO[bytes] | None


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs a module in this Python. With -P, a random.py in the current folder cannot replace Python's."""
    return [sys.executable, "-P", "-m", module, *arguments]


class Child(subprocess.Popen[bytes]):
    """A child process that is stopped at the end of its `with` block.

    Its stdin is a pipe, and closing that pipe asks it to stop (see `watch_parent`). This works on Windows,
    which has no SIGTERM, and also when the parent is killed.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdout: Output = None,
        stderr: Output = None,
        env: Mapping[str, str] | None = None,
        hears_ctrl_c: bool = True,
    ) -> None:
        """`env` is added to this process's environment. Messages that are captured come in UTF-8."""
        encoding = {} if stderr is None else {"PYTHONIOENCODING": "utf-8"}
        super().__init__(
            command,
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            env={**os.environ, **encoding, **(env or {})},
            start_new_session=not hears_ctrl_c,
            creationflags=0 if hears_ctrl_c else getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def stop(self, patience_s: float = _STOP_S) -> None:
        """Asks it to stop, and kills it if it is still running after that long."""
        assert self.stdin
        with suppress(OSError):  # it died before it had read everything
            self.stdin.close()
        deadline_s = time.monotonic() + patience_s
        while self.poll() is None and time.monotonic() < deadline_s:
            time.sleep(_LOOK_S)
        self.kill()  # unless it has ended
        self.wait()

    def __exit__(self, *_: object) -> None:
        self.stop()
        super().__exit__(None, None, None)


def run_child(
    command: Sequence[str], timeout_s: float | None = None, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Runs a command to its end. Raises `CalledProcessError` or `TimeoutExpired`, which hold its stderr."""
    with Child(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env) as child:
        try:
            output, messages = child.communicate(timeout=timeout_s)
        finally:
            child.kill()
    if child.returncode:
        error = subprocess.CalledProcessError(child.returncode, command, output, messages)
        error.add_note(messages.decode(errors="replace"))
        raise error
    return subprocess.CompletedProcess(command, 0, output, messages)
