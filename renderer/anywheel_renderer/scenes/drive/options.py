"""All that decides a drive, apart from its controls."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.numbers import parse_number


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
    centre: tuple[float, float] | None = None
    """With `radius_m`, the part of a map to keep."""
    radius_m: float | None = None
    left_hand: bool = False


def parse_centre(text: str) -> tuple[float, float]:
    """As maps give it to copy: `60.17, 24.94`, `60,17; 24,94`, `60.17/24.94` or `60.17 N, 24.94 E`."""
    number = r"([-+]?[0-9]{1,3}(?:[.,][0-9]+)?)\s*\u00b0?\s*"
    plain = text[:100].strip().upper().replace("\u2212", "-")
    match = re.fullmatch(rf"{number}([NS])?\s*[,;/\s]\s*{number}([EWO])?", plain)
    if match:
        latitude, longitude = (parse_number(match[i]) or 0.0 for i in (1, 3))
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            south, west = match[2] == "S", match[4] in ("W", "O")
            return -latitude if south else latitude, -longitude if west else longitude
    raise UserError(f"--centre takes a latitude and a longitude, such as 60.17,24.94, and not {text!r}.")
