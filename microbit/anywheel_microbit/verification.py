"""Verifies that a flashed program runs, by listening to the board's serial line."""

import errno
import re
import time

import serial
from serial.tools import list_ports

from anywheel_microbit.drives import UsbDrive
from anywheel_microbit.errors import MicrobitError
from anywheel_microbit.roles import Program, Role

_USB_ID = (0x0D28, 0x0204)
_BAUD = 115200
_RETRY_S = 0.2


def port_of(drive: UsbDrive) -> str | None:
    ports = [port for port in list_ports.comports() if (port.vid, port.pid) == _USB_ID]
    same = [port for port in ports if (port.serial_number or "").lower() == drive.unique_id]
    # Windows does not always give the serial number, but the only port must be the only board's.
    found = same or (ports if len(ports) == 1 else [])
    return found[0].device if found else None


def verify_program(port: str, program: Program, patience_s: float) -> str:
    """Returns the board's name, which only a remote has."""
    wanted = re.compile(
        r"-?\d+,-?[01],-?\d+,[01]()"
        if program.role is Role.WIRED
        else rf"#anywheel,1,{program.role},{program.group}(?:,(\w+))?"
    )
    deadline = time.monotonic() + patience_s
    problem = MicrobitError("silent")
    while time.monotonic() < deadline:
        try:
            with serial.Serial(port, _BAUD, timeout=_RETRY_S, exclusive=True) as line:
                problem = MicrobitError("silent")
                line.reset_input_buffer()
                unfinished = b""
                while time.monotonic() < deadline:
                    *lines, unfinished = (unfinished[-256:] + line.read(line.in_waiting or 1)).split(b"\n")
                    for text in (each.decode("ascii", "replace").strip("\0\r ") for each in lines):
                        if match := wanted.fullmatch(text):
                            return match[1] or ""
        except Exception as error:  # drivers raise more than SerialException, such as termios.error
            is_denied = isinstance(error, OSError) and error.errno == errno.EACCES
            problem = MicrobitError("denied" if is_denied else "busy")
            time.sleep(_RETRY_S)
    raise problem
