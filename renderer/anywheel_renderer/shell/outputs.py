"""The files that a run leaves: telemetry, statistics and a screenshot."""

import json
import os
import sys
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from anywheel_protocol import UserError
from anywheel_protocol.recording import SIGNATURE

if TYPE_CHECKING:  # a scene in a terminal writes these files too, and loads no OpenGL
    from anywheel_renderer.graphics.target import Target

TELEMETRY_HZ = 60
STATS_VERSION = 1
_KEPT_FRAMES = 200_000
_COLUMNS = 5


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose an existing folder that you may write in, and close any program that has the file open."
        ) from None


def check_writable(path: Path | None) -> None:
    """Find out before a run, and not after it, that its result cannot be saved."""
    if path is not None:
        with writing(path):
            _spare_recording(path)
            existed = os.path.lexists(path)
            path.open("ab").close()
            if not existed:
                path.unlink()


def _spare_recording(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SIGNATURE)) == SIGNATURE:
                raise UserError(f"{path} is a recording, and is never overwritten. Choose another name.")


class Telemetry:
    """CSV with a header. Numbers have every digit, so that equal runs give equal files."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self._path, self._rows = path, 0
        with writing(path):
            self._file = path.open("w", encoding="utf-8", newline="")
            self._file.write(",".join(["time_s", *columns]) + "\n")

    def write(self, time_s: float, values: Sequence[float]) -> None:
        if self._file.closed:
            return
        self._rows += 1
        try:
            self._file.write(f"{time_s:.6f},{','.join(map(str, values))}\n")
            if self._rows % TELEMETRY_HZ == 0:
                self._file.flush()
        except OSError as error:
            print(
                f"Telemetry stops here, because {self._path} cannot be written: {error.strerror}.",
                file=sys.stderr,
            )
            with suppress(OSError):
                self._file.close()

    def close(self) -> None:
        with writing(self._path):
            self._file.close()


class FrameLog:
    """What frames cost. The first also compiles shaders, so it is counted but not measured."""

    def __init__(self) -> None:
        self.frames = 0
        self._costs = array("f")
        self._first_s = self._last_s = 0.0

    def add(self, now_s: float, costs_s: Sequence[float], draw_calls: int, triangles: int) -> None:
        """`costs_s` is the CPU time in our own code, in GL calls and in XR calls."""
        self.frames += 1
        self._last_s = now_s
        if self.frames == 1:
            self._first_s = now_s
            return
        if len(self._costs) >= _KEPT_FRAMES * _COLUMNS:
            del self._costs[: _KEPT_FRAMES // 2 * _COLUMNS]
        self._costs.extend((*(cost * 1e3 for cost in costs_s), draw_calls, triangles))

    def summary(self) -> dict[str, object]:
        cpu, gl, xr, draw_calls, triangles = (
            np.array(self._costs or [0] * _COLUMNS, float).reshape(-1, _COLUMNS).T
        )
        return {
            "frames": self.frames,
            "fps": round((self.frames - 1) / (self._last_s - self._first_s), 2) if self.frames > 1 else 0.0,
            "frame_cpu_ms_p50": round(np.percentile(cpu, 50), 3),
            "frame_cpu_ms_p99": round(np.percentile(cpu, 99), 3),
            "frame_gl_ms_p50": round(np.percentile(gl, 50), 3),
            "frame_gl_ms_p99": round(np.percentile(gl, 99), 3),
            "frame_xr_ms_p50": round(np.percentile(xr, 50), 3),
            "frame_cpu_xr_ms_p50": round(np.percentile(cpu + xr, 50), 3),
            "draw_calls": int(draw_calls.max()),
            "triangles": int(triangles.max()),
        }


def save_stats(path: Path, stats: dict[str, object]) -> None:
    with writing(path):
        _spare_recording(path)
        path.write_text(json.dumps({"version": STATS_VERSION, **stats}, indent=2) + "\n", encoding="utf-8")


def save_screenshot(path: Path, target: "Target") -> None:
    picture = Image.frombytes("RGB", target.size, target.resolved.read()).transpose(
        Image.Transpose.FLIP_TOP_BOTTOM
    )
    with writing(path):
        picture.save(path, quality=92)
