"""Starts `runner.py` as a child, and exchanges turns with it. Whatever the program does, an answer comes."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from anywheel_plumbing.children import Child, python_command

_RUNNER = "anywheel_renderer.scenes.rover.runner"
_START_S = 60.0


class ProgramProcess:
    def __init__(self, printed: Callable[[str], None], patience_s: float) -> None:
        self._printed, self._patience_s = printed, patience_s
        self._folder = tempfile.TemporaryDirectory(prefix="anywheel-rover-", ignore_cleanup_errors=True)
        self._marker = Path(self._folder.name, "line")
        self._marker.write_bytes(bytes(4))
        self._process = Child(
            python_command(_RUNNER, str(self._marker)),
            stdout=subprocess.PIPE,
            # With a fixed hash seed, sets keep one order from run to run.
            env={"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"},
        )
        self._answers: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()
        self._greeting = self._answer(_START_S)

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Give the program its turn, and return the `wait` or the `end` with which the turn finishes."""
        if self._greeting["type"] == "end":
            return self._greeting
        assert self._process.stdin
        with suppress(OSError):  # if it has died, the listener says so
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        return self._answer(self._patience_s)

    def close(self) -> None:
        self._process.kill()  # the program may be stuck, and has nothing to save
        self._process.stop()
        self._folder.cleanup()

    def _answer(self, patience_s: float) -> dict[str, Any]:
        while True:
            began = time.monotonic()
            try:
                answer = self._answers.get(timeout=max(patience_s, 0))
            except queue.Empty:
                return self._ended("stuck", f"{self._patience_s:g}")
            patience_s -= time.monotonic() - began
            if answer is None:
                return self._ended("died", "")
            if answer["type"] != "print":
                return answer
            self._printed(answer["text"])

    def _ended(self, reason: str, detail: str) -> dict[str, Any]:
        line = int.from_bytes(self._marker.read_bytes(), sys.byteorder)
        return {"type": "end", "reason": reason, "line": line, "detail": detail}

    def _listen(self, pipe: IO[bytes]) -> None:
        """Reads the answers, on a thread, because Windows cannot wait on a pipe with a timeout."""
        with pipe:
            for line in pipe:
                with suppress(ValueError):  # such as a greeting from the user's sitecustomize
                    self._answers.put(json.loads(line))
        self._answers.put(None)
