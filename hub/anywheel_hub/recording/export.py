"""A hub recording's samples as tidy CSV: one row for each sample, one value in each cell."""

import codecs
import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from anywheel_hub.recording.records import Heard, HubRecording
from anywheel_plumbing.text import spreadsheet_safe
from anywheel_protocol import BUTTONS
from anywheel_protocol.outputs import open_output

_AXES = "xyzw"
_HAND = (
    *("tracked", "grip", "trigger", "stick_x", "stick_y"),
    *(f"position_{axis}" for axis in "xyz"),
    *(f"orientation_{axis}" for axis in "xyzw"),
)
_RAW = (
    *("x", "y", "tilt_x", "tilt_y", "ab", "both", "keys", "throttle", "brake", "wheel_deg", "held"),
    *(f"presses_{button}" for button in BUTTONS),
    *("hands", "at_stop", "rim_m"),
    *(f"{side}_{part}" for side in ("left", "right") for part in _HAND),
)
_FIELDS = ("source", "kind", "name", "seq", "seat", "steer", "throttle", "brake", "held")
COLUMNS = ("time_s", *_FIELDS, *(f"raw_{name}" for name in _RAW))

_PROGRESS_EVERY = 5000
_DEEPEST = 3  # a hand, its position, an axis


class Exported(NamedTuple):
    samples: int
    cut: bool  # the recording was cut or damaged, and was read up to there


def export_csv(
    recording_path: Path | str, csv_path: Path | str, progress: Callable[[int], None] = lambda samples: None
) -> Exported:
    """Never overwrites, and leaves no half-written file."""
    recording, samples = HubRecording(recording_path), 0
    with open_output(Path(csv_path), new=True) as file:
        table = csv.writer(codecs.getwriter("utf-8")(file))
        table.writerow(COLUMNS)
        for record in recording:
            if isinstance(record, Heard):
                table.writerow(_row(record, recording.header.started_ns))
                samples += 1
                if samples % _PROGRESS_EVERY == 0:
                    progress(samples)
    return Exported(samples, recording.cut)


def _row(sample: Heard, started_ns: int) -> list[object]:
    raw = {name: leaf for key, value in sample.raw.items() for name, leaf in _leaves(key, value, _DEEPEST)}
    return [
        f"{(sample.time_ns - started_ns) / 1e9:.6f}",
        *(_cell(getattr(sample, field)) for field in _FIELDS),
        *(_cell(raw[name]) if name in raw else None for name in _RAW),
    ]


def _leaves(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """Spreads tables and vectors over columns. A list of names stays in one."""
    if depth and isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(f"{name}_{key}", part, depth - 1)
    elif isinstance(value, list) and value and isinstance(value[0], int | float):
        yield from ((f"{name}_{axis}", part) for axis, part in zip(_AXES, value, strict=False))
    else:
        yield name, value


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if value is None or isinstance(value, int | float):
        return value
    return spreadsheet_safe(" ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
