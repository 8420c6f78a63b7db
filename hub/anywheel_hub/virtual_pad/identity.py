"""How a hub knows the virtual gamepads of any hub, so that it never reads one back."""

from pathlib import Path

NAME = "Anywheel gamepad"  # on Linux, where its USB ids must be an Xbox pad's for games to know its layout
WINDOWS_IDS = (0x1234, 0xA11E)  # vendor and product; XInput takes any

_INPUT_DEVICES = Path("/sys/class/input")


def is_virtual_pad(vendor: int, product: int, device_path: str) -> bool:
    """SDL names a gamepad after its ids, so on Linux the kernel is asked for the name."""
    if (vendor, product) == WINDOWS_IDS:
        return True
    if not device_path.startswith("/dev/input/"):
        return False
    try:
        name = (_INPUT_DEVICES / Path(device_path).name / "device" / "name").read_bytes()
    except OSError:
        return False
    return name.startswith(NAME.encode())
