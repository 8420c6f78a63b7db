"""A hub recording's samples as tidy CSV: one row for each sample, one value in each cell."""

import codecs
import csv
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from anywheel_hub.recording.records import Heard, HubRecording
from anywheel_hub.sources.channels import within_limits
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

MOST_CHANNEL_COLUMNS = 1024

_PROGRESS_EVERY = 5000
_DEEPEST = 3  # a hand, its position, an axis


class Exported(NamedTuple):
    samples: int
    cut: bool  # the recording was cut or damaged, and was read up to there
    channels_left_out: bool = False  # it has more names than there may be columns


def export_csv(
    recording_path: Path | str, csv_path: Path | str, progress: Callable[[int], None] = lambda samples: None
) -> Exported:
    """Never overwrites, and leaves no half-written file."""
    recording, samples = HubRecording(recording_path), 0
    total, names = _survey(surveyed := HubRecording(recording_path))
    channels = names[:MOST_CHANNEL_COLUMNS]
    with open_output(Path(csv_path), new=True) as file:
        table = csv.writer(codecs.getwriter("utf-8")(file))
        table.writerow([*COLUMNS, *(f"channel_{name}" for name in channels)])
        for record in islice(_samples(recording), total):  # a hub may still be adding to it
            table.writerow([*_row(record, recording.header.started_ns), *map(record.channels.get, channels)])
            samples += 1
            if samples % _PROGRESS_EVERY == 0:
                progress(samples)
    return Exported(samples, surveyed.cut, len(names) > len(channels))


def _samples(recording: HubRecording) -> Iterator[Heard]:
    return (record for record in recording if isinstance(record, Heard))


def _survey(recording: HubRecording) -> tuple[int, list[str]]:
    """How many samples it has, and the names of their channels in the order in which they first come."""
    total, names = 0, dict[str, float]()
    for sample in _samples(recording):
        total += 1
        if len(names) <= MOST_CHANNEL_COLUMNS and not sample.channels.keys() <= names.keys():
            names |= within_limits(sample.channels)
    return total, list(names)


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
