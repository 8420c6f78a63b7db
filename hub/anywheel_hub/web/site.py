"""The parts of the hub that its pages work with. It does not import aiohttp, which loads later."""

from dataclasses import dataclass
from pathlib import Path

from anywheel_hub.commands import Commands
from anywheel_hub.join import Join
from anywheel_hub.links.stream import Stream
from anywheel_hub.pairing import Pairing
from anywheel_hub.switchboard import Switchboard


@dataclass
class Site:
    board: Switchboard
    pairing: Pairing
    join: Join
    stream: Stream
    commands: Commands
    apk: Path | None = None
    reached: bool = False  # a request has come from another machine
