"""What the experimenter wrote and did during a participant's run."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

FILES = "*/notes/*.json"
"""Where a folder of results keeps each `Note`."""
LONGEST_NOTE = 2000

Kind = Literal["note", "pause", "resume", "repeat"]


class Note(Struct):
    participant: str
    written: str
    """ISO 8601."""
    kind: Kind
    trial: int | None
    """The number of the trial that was under way, or that is to be repeated."""
    time_s: float | None
    """About where in that trial's log, if it was being driven."""
    text: str = ""
    version: Literal[1] = 1


def note_files(participant_folder: Path) -> list[Path]:
    return sorted(participant_folder.glob("notes/*.json"))


def next_note_file(participant_folder: Path) -> Path:
    numbers = [int(path.stem) for path in note_files(participant_folder) if path.stem.isdecimal()]
    return participant_folder / "notes" / f"{max(numbers, default=0) + 1:04}.json"
