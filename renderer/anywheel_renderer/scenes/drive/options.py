"""All that decides a drive, apart from its controls."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class DriveOptions:
    world: str = "valley"
    at: str | None = None
    seed: int = 1
    car: str = "sport"
    camera: str = "chase"
    autopilot: bool = False
    anti_lock: bool = True
    traction_control: bool = True
    steering_assist: bool = True
    vignette: bool = True
    seats: int | None = None
    """Any number makes it an open day."""
    clear_laps: bool = False
    record: Path | None = None
    task: str | None = None
    """With one, `world` may be "course", the task's own."""
    task_options: dict[str, bool | int | float] = field(default_factory=dict)
    caption: str = ""
