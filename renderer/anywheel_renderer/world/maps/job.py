"""One import: what was asked for, and what it has to say."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from anywheel_renderer.world.world import Note

PARTS = ("raceway", "streets")


@dataclass
class Job:
    path: Path
    centre: tuple[float, float] | None = None
    """Latitude and longitude of the part to keep. None is the middle of the roads."""
    radius_m: float | None = None
    left_hand: bool = False
    seed: int = 1
    progress: Callable[[str, float], None] = lambda stage, share: None
    """Told the phrase that names the stage under way, and how much of the whole import is done."""
    part: str | None = None
    """One of `PARTS`, to say which is driven in a map that has both."""
    notes: list[Note] = field(default_factory=list)

    def note(self, phrase: str, **values: str | int | float) -> None:
        """Add a line to the summary of what was used and what was skipped."""
        self.notes.append(Note(phrase, values))
