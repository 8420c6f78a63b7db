"""The flags of our own plug-ins. Each is short for `--output NAME=...` or `--source NAME=...`."""

from typing import Any

from anywheel_hub.udp_argument import OSC_IN, OSC_OUT, OUTGAUGE, OUTSIM, parse_argument
from anywheel_protocol import UserError

_UDP_FLAGS = {
    "osc": ("outputs", "osc", OSC_OUT),
    "osc_in": ("sources", "osc", OSC_IN),
    "outgauge": ("outputs", "outgauge", OUTGAUGE),
    "outsim": ("outputs", "outsim", OUTSIM),
}


def spelt_out(given: dict[str, Any]) -> dict[str, Any]:
    """The options with these flags as `outputs` and `sources`. A mistyped address ends the command."""
    options = dict(given)
    if options.pop("virtual_gamepad"):
        options["outputs"] = ("gamepad", *options["outputs"])
    for flag, (role, name, form) in _UDP_FLAGS.items():
        if (text := options.pop(flag)) is not None:
            try:
                parse_argument(text, form)
            except UserError as error:
                raise UserError(f"--{flag.replace('_', '-')}: {error}") from None
            options[role] += (f"{name}={text}",)
    return options
