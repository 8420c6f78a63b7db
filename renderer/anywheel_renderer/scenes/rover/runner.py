"""The process that runs a robot's program. It takes turns with the scene, in lines of JSON."""

import io
import json
import mmap
import os
import random
import signal
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

from anywheel_renderer.scenes.rover.api import NAMES, Api, Misuse

# Counted and not timed, so that a slow computer stops a program at the same place as a fast one.
_MOST_LINES_IN_A_TURN = 500_000
_MOST_PRINTED_IN_A_TURN = 10_000


class _Printer(io.TextIOBase):
    def __init__(self, runner: "Runner") -> None:
        self._runner = runner

    def write(self, text: str) -> int:
        self._runner.print(text)
        return len(text)


class Runner:
    def __init__(self, marker: mmap.mmap) -> None:
        """`marker` holds the line being run, which the scene can read even if this process hangs or dies."""
        self._line = memoryview(marker).cast("i")
        self._requests = os.fdopen(os.dup(0), "rb")
        self._answers = os.fdopen(os.dup(1), "wb")
        # Nothing that the program reads or writes may get into the conversation with the scene.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._lines = self._printed = 0
        self._path = ""

    def run(self) -> NoReturn:
        self._send(type="ready")
        order = self._receive()
        self._path = order["path"]
        names = self._program_globals(Api(order["state"], self._pause))
        try:
            code = compile(order["source"], self._path, "exec")
            sys.settrace(self._trace)
            exec(code, names)
        except BaseException as error:
            self._fail(error)
        self._end("finished", 0)

    def print(self, text: str) -> None:
        room = _MOST_PRINTED_IN_A_TURN - self._printed
        self._printed += len(text)
        if room >= 0:
            self._send(type="print", text=text if len(text) <= room else text[:room] + "\u2026\n")

    def _program_globals(self, api: Api) -> dict[str, Any]:
        """Returns the program's globals, seeds `random`, and replaces the real clock with the robot's."""
        functions = {name: getattr(api, name) for name in NAMES}
        for module in ("rover", "__main__"):
            sys.modules[module] = ModuleType(module)
            vars(sys.modules[module]).update(functions)
        vars(time).update(sleep=api.wait, time=api.clock, monotonic=api.clock, perf_counter=api.clock)
        random.seed(0)
        sys.argv = [self._path]
        sys.path.insert(0, str(Path(self._path).parent))
        sys.stdout = sys.stderr = _Printer(self)
        names = vars(sys.modules["__main__"])
        names["__file__"] = self._path
        return names

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != self._path:
            return None
        if event == "line":
            self._line[0] = frame.f_lineno or 0
            self._lines += 1
            if self._lines > _MOST_LINES_IN_A_TURN:
                self._end("endless", self._line[0])  # an exception could be caught by the loop itself
        return self._trace

    def _pause(self, motors: list[float], seconds: float) -> dict[str, Any]:
        self._send(type="wait", motors=motors, seconds=seconds, line=self._line[0])
        self._lines = self._printed = 0
        return self._receive()

    def _fail(self, error: BaseException) -> NoReturn:
        if isinstance(error, SyntaxError) and error.filename == self._path:
            self._end("error", error.lineno or 0, f"{type(error).__name__}: {error.msg}")
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        line = lines[-1] if lines else 0
        if isinstance(error, Misuse):
            self._end(error.phrase, line, error.value)
        if isinstance(error, SystemExit):
            self._end("exited", line, "" if error.code is None else repr(error.code)[:100])
        words = str(error).replace(f"{Api.__name__}.", "")[:300]
        self._end("error", line, type(error).__name__ + (f": {words}" if words else ""))

    def _end(self, reason: str, line: int, detail: str = "") -> NoReturn:
        for file in vars(sys.modules["__main__"]).values():
            if isinstance(file, io.TextIOWrapper | io.BufferedWriter) and not file.closed:
                with suppress(OSError):
                    file.flush()  # a log that the program never closed
        self._send(type="end", reason=reason, line=line, detail=detail)
        os._exit(0)

    def _send(self, **message: object) -> None:
        try:
            self._answers.write(json.dumps(message).encode() + b"\n")
            self._answers.flush()
        except OSError:
            os._exit(0)

    def _receive(self) -> dict[str, Any]:
        line = self._requests.readline()
        if not line:
            os._exit(0)  # the scene has gone
        message: dict[str, Any] = json.loads(line)
        return message


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the scene, which then ends this process
    with Path(sys.argv[1]).open("r+b") as marker_file:
        Runner(mmap.mmap(marker_file.fileno(), 0)).run()
