"""A program that drives the robot. The world stands still on its turn, so that every run is the same."""

import sys
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.rover.bodies import STEP_HZ
from anywheel_renderer.scenes.rover.process import ProgramProcess
from anywheel_renderer.scenes.rover.program_file import read_program
from anywheel_renderer.scenes.rover.sensors import SensorReadings

_KEPT_LINES = 12
_KEPT_LETTERS = 120


def _plain(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter in "\n\t" else "\ufffd" for letter in text)


@dataclass(frozen=True)
class Ending:
    reason: str
    message: str
    line: int = 0
    """0 if no line is to blame."""
    code: str = ""

    @property
    def failed(self) -> bool:
        return self.reason != "finished"


class Program:
    def __init__(self, path: Path, patience_s: float = 5.0) -> None:
        """`patience_s` is for a turn that hangs within one line, where lines cannot be counted."""
        self.path, self._patience_s = path, patience_s
        self._process: ProgramProcess | None = None
        self.reload()

    def reload(self) -> None:
        """Start again from the file as it is now."""
        self.close()
        self.ending: Ending | None = None
        self.printed = deque([""], _KEPT_LINES)
        """The newest lines. The last is unfinished."""
        self.line = 0
        self._motors = (0.0, 0.0)
        self._steps = self._wake_step = 0
        try:
            self._source = read_program(self.path)
        except UserError as error:
            self._end(Ending("unreadable", str(error)))

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    @property
    def place(self) -> str:
        name = _plain(self.path.name)
        return say("rover.place", file=name, line=self.line) if self.line else name

    def step(self, senses: SensorReadings) -> tuple[float, float]:
        """The motors for the next step of the world."""
        if not self.ending and self._steps == self._wake_step:
            self._take_turn(senses)
        self._steps += 1
        return self._motors

    def _take_turn(self, senses: SensorReadings) -> None:
        request: dict[str, Any] = {"floor": senses.floor, "time_s": self._steps / STEP_HZ}
        request |= {"left": senses.bumper_left, "right": senses.bumper_right}
        if not self._process:
            self._process = ProgramProcess(self._print, self._patience_s)
            request = {"path": str(self.path), "source": self._source, "state": request}
        answer = self._process.ask(request)
        self.line = answer["line"]
        if answer["type"] == "wait":
            self._motors = (answer["motors"][0], answer["motors"][1])
            self._wake_step += max(round(answer["seconds"] * STEP_HZ), 1)
        else:
            message = say(f"rover.{answer['reason']}", detail=_plain(answer["detail"]))
            code = "".join(self._source.split("\n")[self.line - 1 : self.line]) if self.line else ""
            self._end(Ending(answer["reason"], message, self.line, _plain(code.strip()[:_KEPT_LETTERS])))

    def _end(self, ending: Ending) -> None:
        self.close()
        self.ending, self._motors = ending, (0.0, 0.0)
        if self.printed[-1]:
            self._print("\n")
        code = f"\n    {ending.code}" if ending.code else ""
        print(f"{self.place}: {ending.message}{code}", file=sys.stderr, flush=True)

    def _print(self, text: str) -> None:
        text = _plain(text)
        print(text, end="", flush=True)
        self.printed.extend(line[:_KEPT_LETTERS] for line in (self.printed.pop() + text).split("\n"))
