"""Which sources and outputs there are."""

from typing import Literal

from anywheel_hub.phrases import say
from anywheel_plumbing.plugins import Found, Plugin, find_plugins, our_plugins
from anywheel_protocol import UserError
from anywheel_protocol.plugins import Output, Source

Role = Literal["source", "output"]
ROLES: tuple[Role, ...] = ("source", "output")

# Our own entry points, as both pyproject.toml files declare them. With this copy the hub starts without
# searching every installed package, and a checkout that has changed since its installation loses nothing.
OURS: dict[Role, dict[str, str]] = {
    "source": {
        "serial": "anywheel_hub.plugins.built_in:serial",
        "gamepads": "anywheel_hub.plugins.built_in:gamepads",
        "phones": "anywheel_hub.plugins.built_in:phones",
        "osc": "anywheel_hub.osc.source:OscSource",
    },
    "output": {
        "gamepad": "anywheel_hub.virtual_pad.output:VirtualPads",
        "osc": "anywheel_hub.osc.output:OscOutput",
        "outgauge": "anywheel_hub.live_for_speed.outputs:OutGauge",
        "outsim": "anywheel_hub.live_for_speed.outputs:OutSim",
    },
}


def ours(role: Role) -> Found:
    return our_plugins(OURS[role])


def installed(role: Role) -> Found:
    return find_plugins(f"anywheel.{role}s", OURS[role])


def is_built_in(plugin: Plugin | None) -> bool:
    """Whether it runs inside the hub, always. Only ours can."""
    return plugin is not None and not plugin.package and plugin.target.startswith(f"{__package__}.built_in:")


def load_class(role: Role, plugin: Plugin) -> type[Source] | type[Output]:
    """This runs the plug-in's code, so the hub's own process never calls it."""
    wanted, loaded = Source if role == "source" else Output, plugin.load()
    if not (isinstance(loaded, type) and issubclass(loaded, wanted)):
        raise UserError(say("plugin.wrong_class", target=plugin.target, wanted=wanted.__name__))
    return loaded
