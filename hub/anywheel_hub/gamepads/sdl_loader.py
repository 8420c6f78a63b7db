"""Imports SDL, which is slow and may be missing or broken, only when asked to."""

import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anywheel_hub.gamepads.sdl_joysticks import Joysticks


def load_sdl() -> "type[Joysticks]":
    """Imports the SDL bindings, on any thread. A broken SDL can raise any exception."""
    warnings.filterwarnings("ignore", module="sdl2")  # it announces which library it found
    from anywheel_hub.gamepads.sdl_joysticks import Joysticks

    return Joysticks
