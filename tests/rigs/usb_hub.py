"""The real hub, in a system whose list of USB serial devices a test writes."""

import json
import sys
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tests.rigs.processes import Hub

UNO = {"vid": 0x2341, "pid": 0x0043, "serial_number": "75735323", "product": "Arduino Uno"}
PRINTER = {"vid": 0x1A86, "pid": 0x7523, "location": "1-2", "description": "USB-SERIAL CH340 (COM7)"}


def port_info(device: Path | str, **fields: object) -> ListPortInfo:
    info = ListPortInfo(str(device), skip_link_detection=True)
    vars(info).update(fields)
    return info


def usb_hub(devices: dict[Path, dict], *args: str | Path, **options) -> Hub:
    listing = json.dumps({str(port): fields for port, fields in devices.items()})
    hub = Hub("--usb", *args, **options)
    hub.command = [sys.executable, "-m", __name__, listing]
    return hub


if __name__ == "__main__":
    from anywheel_hub.cli.hub import hub

    listed = [port_info(port, **fields) for port, fields in json.loads(sys.argv[1]).items()]
    list_ports.comports = lambda: listed
    hub(sys.argv[3:])
