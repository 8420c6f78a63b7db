"""A gamepad made with Linux's uinput, with the ids, axes and buttons that the kernel gives an Xbox 360's."""

from pathlib import Path

from evdev import AbsInfo, UInput, UInputError, ecodes

from anywheel_hub.phrases import say
from anywheel_hub.virtual_pad.identity import NAME
from anywheel_hub.virtual_pad.report import STICK_FULL, TRIGGER_FULL, Report
from anywheel_protocol import UserError

UINPUT = Path("/dev/uinput")

# Games number the buttons in this order, so those that no seat presses must be there too.
_KEYS = {
    "a": ecodes.BTN_A,
    "b": ecodes.BTN_B,
    "x": ecodes.BTN_X,
    "y": ecodes.BTN_Y,
    "lb": ecodes.BTN_TL,
    "rb": ecodes.BTN_TR,
    "back": ecodes.BTN_SELECT,
    "start": ecodes.BTN_START,
    "guide": ecodes.BTN_MODE,
    "left_stick": ecodes.BTN_THUMBL,
    "right_stick": ecodes.BTN_THUMBR,
}
# No fuzz and no flat: the kernel would filter what the hub has already shaped.
_STICK = AbsInfo(value=0, min=-STICK_FULL - 1, max=STICK_FULL, fuzz=0, flat=0, resolution=0)
_TRIGGER = _STICK._replace(min=0, max=TRIGGER_FULL)
_HAT = _STICK._replace(min=-1, max=1)
_AXES = {
    ecodes.ABS_X: _STICK,
    ecodes.ABS_Y: _STICK,
    ecodes.ABS_Z: _TRIGGER,
    ecodes.ABS_RX: _STICK,
    ecodes.ABS_RY: _STICK,
    ecodes.ABS_RZ: _TRIGGER,
    ecodes.ABS_HAT0X: _HAT,
    ecodes.ABS_HAT0Y: _HAT,
}


class _WriteOnly(UInput):
    def _find_device(self, fd: int) -> None:  # type: ignore[override]
        """evdev would wait up to two seconds for the right to read the new device."""


class UinputPad:
    def __init__(self, seat: int) -> None:
        try:
            self._device = _WriteOnly(
                {ecodes.EV_KEY: list(_KEYS.values()), ecodes.EV_ABS: list(_AXES.items())},  # type: ignore[arg-type]
                name=f"{NAME} {seat + 1}",
                vendor=0x045E,
                product=0x028E,
                version=0x0110,
                devnode=str(UINPUT),
                phys=f"anywheel/seat{seat}",
            )
        except (UInputError, OSError) as error:
            is_denied = UINPUT.is_char_device() and isinstance(error, UInputError | PermissionError)
            raise UserError(say("pad.uinput_denied" if is_denied else "pad.no_uinput")) from None
        self._shown = events(Report())

    def show(self, report: Report) -> None:
        wanted = events(report)
        if wanted != self._shown:
            for (kind, code), value in wanted.items() - self._shown.items():
                self._device.write(kind, code, value)
            self._device.syn()
            self._shown = wanted

    def close(self) -> None:
        self._device.close()


def events(report: Report) -> dict[tuple[int, int], int]:
    """The value of each event's type and code. The kernel's y points toward the player."""
    down = report.buttons
    axes = {
        ecodes.ABS_X: report.x,
        ecodes.ABS_Y: -report.y,
        ecodes.ABS_Z: report.left_trigger,
        ecodes.ABS_RX: report.right_x,
        ecodes.ABS_RY: -report.right_y,
        ecodes.ABS_RZ: report.right_trigger,
        ecodes.ABS_HAT0X: ("right" in down) - ("left" in down),
        ecodes.ABS_HAT0Y: ("down" in down) - ("up" in down),
    }
    keys = {(ecodes.EV_KEY, code): int(name in down) for name, code in _KEYS.items()}
    return keys | {(ecodes.EV_ABS, code): value for code, value in axes.items()}
