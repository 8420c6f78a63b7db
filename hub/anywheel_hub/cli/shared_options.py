"""The help texts and handlers of the options that the hub's commands share with the simulator's."""

import os
from pathlib import Path

from anywheel_protocol.keys import CLIENT_FILE, CLIENT_FILE_VARIABLE, ClientKeys, load_keys

HELP = {
    "--port": "Base port: phones and pages on P, the stream on P+1, requests on P+2, HTTPS on P+3.",
    "--bind": "The address on which phones reach the hub. Default: all.",
    "--code": "The phones' pairing code. Default: a random one, which a prompt restart keeps.",
    "--serial": "A serial port to read, such as an Arduino's. May be repeated.",
    "--baud": "The baud rate of boards that are not micro:bits. Default: as saved, or 115200.",
    "--settings": "A TOML settings file. Default: hub.toml in your settings folder.",
    "--usb": "Look for micro:bits and gamepads.",
    "--gamepads": "Read gamepads and wheels. Default: as --usb.",
    "--apk": "The Android app, to offer on the phones' page.",
    "--source": "Turn on an installed source plug-in, with its argument if it takes one. May be repeated.",
    "--output": "Turn on an output, ours or a plug-in, with its argument if it takes one. May be repeated.",
    "--virtual-gamepad": "Make each seat a gamepad that any game can read.",
    "--osc": "Send the controls, channels and vehicles there as OSC.",
    "--osc-in": "Take OSC on this UDP port as a controller. With 0.0.0.0 as HOST, from any computer.",
    "--outgauge": "Send seat 0's speed, rpm and gear there, for a dashboard.",
    "--outsim": "Send seat 0's motion there, for a motion seat.",
    "--key-file": f"The key to a hub on another machine. Default: {CLIENT_FILE} in your settings folder.",
}


def use_key_file(path: Path | None) -> None:
    """Names the key file in the environment, for every client in this process and in its children."""
    if path is not None:
        load_keys(path, ClientKeys)
        os.environ[CLIENT_FILE_VARIABLE] = str(path.absolute())
