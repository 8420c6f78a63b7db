"""The `anywheel-hub` command, which `anywheel` also hands these commands to. It uses click: typer and what
it brings would add half to the size of the hub."""

import sys

COMMANDS = {
    "hub": "Read micro:bits, phones, gamepads and keys, and publish them as one stream of controls.",
    "monitor": "Show live bars, the rate and the dropped samples of every source.",
    "health": "Exit with 0 if the hub answers a request and publishes its stream, and with 1 if not.",
    "keys": "Make the keys that let other machines use this one's hub. Run it on the hub's machine.",
}


def main() -> None:
    try:
        from anywheel_hub.cli.dispatch import dispatch

        dispatch("anywheel-hub", sys.argv[1:])
    except KeyboardInterrupt:  # it may come while the imports are under way
        sys.exit(130)
