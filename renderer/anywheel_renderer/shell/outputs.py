"""The files that a run leaves: telemetry, statistics and a screenshot."""

import io
import json
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from anywheel_protocol.outputs import save_output
from anywheel_renderer.shell.row_file import RowFile

if TYPE_CHECKING:  # a scene in a terminal writes these files too, and loads no OpenGL
    from anywheel_renderer.graphics.target import Target

TELEMETRY_HZ = 60
STATS_VERSION = 1
_ROWS_A_WRITE = 20
_KEPT_FRAMES = 200_000
_COLUMNS = 5


class Telemetry:
    """CSV with a header. Numbers have every digit, so that equal runs give equal files."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self._file = RowFile(path, ",".join(["time_s", *columns]), rows_a_write=_ROWS_A_WRITE)

    def write(self, time_s: float, values: Sequence[float]) -> None:
        self._file.write(f"{time_s:.6f},{','.join(map(str, values))}")
        self._file.stop_if_unread()

    def close(self) -> None:
        self._file.close()


class FrameLog:
    """The times that frames took. The first also compiles shaders, so it is counted but not measured."""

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
    save_output(path, json.dumps({"version": STATS_VERSION, **stats}, indent=2).encode() + b"\n")


def save_screenshot(path: Path, target: "Target") -> None:
    picture = Image.frombytes("RGB", target.size, target.resolved.read()).transpose(
        Image.Transpose.FLIP_TOP_BOTTOM
    )
    encoded = io.BytesIO()  # given a file, Pillow writes to it by itself, and misses a short write
    picture.save(encoded, "JPEG" if path.suffix.lower() in (".jpg", ".jpeg") else "PNG", quality=92)
    save_output(path, encoded.getvalue())
