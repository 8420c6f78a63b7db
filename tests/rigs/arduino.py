"""An Arduino Uno in simavr, running a sketch that Arduino's own builder has compiled."""

import os
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Self

from tests.rigs.availability import require

HARDWARE = Path("/usr/share/arduino/hardware")
BUILDER_FILES = Path("/usr/share/arduino-builder")

_DEBIANS_CORE_NEEDS = "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"  # its avr-gcc is old


def compile_sketch(sketch: Path, folder: Path, board: str = "uno") -> Path:
    """Returns the ELF file. Any warning about the sketch itself is a failure."""
    require(
        bool(shutil.which("arduino-builder")) and HARDWARE.exists(), "arduino-builder and arduino-core-avr"
    )
    folder.mkdir()
    places = ("-hardware", HARDWARE, "-hardware", BUILDER_FILES, "-tools", "/usr/bin", "-build-path", folder)
    command = [
        "arduino-builder",
        "-compile",
        *places,
        _DEBIANS_CORE_NEEDS,
        "-warnings",
        "all",
        "-fqbn",
        f"arduino:avr:{board}",
        sketch,
    ]
    built = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert built.returncode == 0 and f"{sketch.name}:" not in built.stderr, built.stderr
    return folder / f"{sketch.name}.elf"


class Arduino:
    """Its serial line is the pty `.port`. `.led` lists each level that the built-in LED has taken."""

    def __init__(self, elf: Path) -> None:
        require(Path("/usr/include/simavr/sim_avr.h").exists() and bool(shutil.which("gcc")), "libsimavr-dev")
        self._elf, self._simulator = elf, elf.with_name("simulator")
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["gcc", "-O2", source, "-o", self._simulator, "-lsimavr", "-lelf"], check=True)
        self.led: list[int] = []

    def __enter__(self) -> Self:
        import tty

        self._ends = board, port = os.openpty()
        tty.setraw(port)
        os.set_blocking(board, False)
        self.port = os.ttyname(port)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self._process = subprocess.Popen([self._simulator, self._elf, str(board)], pass_fds=[board], **pipes)
        self._watcher = threading.Thread(target=self._watch_led)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.stdin.close()
        self._process.wait(10)
        self._watcher.join()
        self._process.stdout.close()
        for end in self._ends:
            os.close(end)

    def set_analog(self, pin: int, reading: int) -> None:
        """Applies the voltage that `analogRead` reads as this."""
        self._process.stdin.write(f"a {pin} {round((reading + 0.5) * 5000 / 1023)}\n")

    def set_digital(self, pin: int, level: int) -> None:
        self._process.stdin.write(f"d {pin} {level}\n")

    def _watch_led(self) -> None:
        for line in self._process.stdout:
            if line.startswith("led "):
                self.led.append(int(line[4:]))
