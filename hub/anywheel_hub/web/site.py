"""The parts of the hub that its pages work with. It does not import aiohttp, which loads later."""

import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from anywheel_hub.commands import Commands
from anywheel_hub.join import Join
from anywheel_hub.links.stream import Stream
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import UserError

# Takes a role and a radio group (None is the usual one), and blocks. A wrong one is a UserError.
BuildHex = Callable[[str, int | None], bytes]


@dataclass
class Site:
    board: Switchboard
    pairing: Pairing
    join: Join
    stream: Stream
    commands: Commands
    host_key: str = ""  # empty only with `stream_only`
    apk: Path | None = None
    build_hex: BuildHex | None = None
    port_reports: Mapping[str, str] = field(default_factory=dict)
    stream_only: bool = False  # a hub that plays a recording has no pages
    host_port: int | None = None  # in a container: the web port that is published on the host's loopback
    reached: bool = False  # a request has come from another machine


def checked_apk(path: Path | None) -> Path | None:
    if path is not None and not path.is_file():
        raise UserError(say("error.no_apk", path=path))
    if path is not None and not zipfile.is_zipfile(path):
        raise UserError(say("error.bad_apk", path=path))
    return path
