"""Turns what a source plug-in has read into a script's sample, and says what had to be left out."""

import math
from collections.abc import Callable
from itertools import islice

from anywheel_hub.phrases import say
from anywheel_hub.sources.channels import MAX_NAME_LENGTH
from anywheel_plumbing.text import printable
from anywheel_protocol import BUTTONS, Sample
from anywheel_protocol.messages import MAX_CHANNELS
from anywheel_protocol.plugins import Controls


def as_sample(plugin: str, seq: int, controls: Controls, warn: Callable[[str], None]) -> Sample | None:
    """None if a control is not a finite number. One bad reading is no reason to set a device aside."""
    axes = {name: float(getattr(controls, name)) for name in ("steer", "throttle", "brake")}
    if bad := [name for name, value in axes.items() if not math.isfinite(value)]:
        warn(say("plugin.bad_control", name=bad[0]))
        return None
    held = {controls.held} if isinstance(controls.held, str) else set(controls.held)
    for button in held.difference(BUTTONS):
        warn(say("plugin.bad_button", name=printable(str(button), 40), buttons=", ".join(BUTTONS)))
    channels = {}
    # One more than the limits allow, so that the hub gives its usual hint.
    for key, value in islice(controls.channels.items(), MAX_CHANNELS + 1):
        name = printable(str(key), MAX_NAME_LENGTH + 1)
        if math.isfinite(value):
            channels[name] = float(value)
        else:
            warn(say("plugin.bad_channel", name=name))
    device = printable(str(controls.device), 60)
    return Sample(
        "script",
        f"{plugin}:{device}" if device else plugin,
        seq,
        name=printable(str(controls.name) or f"{plugin} {device}".strip(), 64),
        x=axes["steer"],
        throttle=axes["throttle"],
        brake=axes["brake"],
        held=[button for button in BUTTONS if button in held],
        channels=channels,
    )
