"""The options that every scene takes."""

import re
from dataclasses import dataclass
from pathlib import Path

from anywheel_plumbing.standard_output import is_standard_output, refuse_terminal
from anywheel_protocol import Address, UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.session import Session

_LARGEST_PX = 8192


@dataclass(frozen=True)
class ShellOptions:
    hub: Address
    headless: bool = False
    fast: bool = False
    sound: bool = True
    size: tuple[int, int] | None = None
    quality: str | None = None
    """None chooses from the hardware."""
    seconds: float | None = None
    frame_rate: float | None = None
    """Advance the same simulated time on every frame, whatever the clock says."""
    screenshot: Path | None = None
    telemetry: Path | None = None
    stats: Path | None = None
    check_gl: bool = False
    session: Session | None = None
    """Without one, the window closes when the scene ends."""
    steady: bool = False
    """Keep the picture as it is, however slow the frames are."""

    @property
    def audible(self) -> bool:
        return self.sound and not (self.headless or self.fast)

    @property
    def adapts(self) -> bool:
        """Whether the picture may change to hold the display's rate. It never does where it must repeat."""
        return not (self.steady or self.quality or self.headless or self.frame_rate or self.screenshot)

    @property
    def outputs(self) -> dict[str, Path | None]:
        """By their flags, for `check_files`."""
        return {"--screenshot": self.screenshot, "--telemetry": self.telemetry, "--stats": self.stats}

    def __post_init__(self) -> None:
        if self.fast and self.screenshot:
            raise UserError(say("shell.fast_picture"))
        if self.screenshot and is_standard_output(self.screenshot):
            refuse_terminal(self.screenshot, say("shell.picture"))
        elif self.screenshot and self.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise UserError(say("shell.screenshot_name", screenshot=self.screenshot))
        for flag, value in (("--seconds", self.seconds), ("--frame-rate", self.frame_rate)):
            if value is not None and not 0 < value < 1e9:
                raise UserError(say("shell.not_positive", flag=flag, value=value))


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*[xX*\u00d7]\s*([0-9]{1,5})\s*", text)
    if not match or not all(16 <= int(side) <= _LARGEST_PX for side in match.groups()):
        raise UserError(say("shell.bad_size", largest_px=_LARGEST_PX, text=text))
    return int(match[1]), int(match[2])
