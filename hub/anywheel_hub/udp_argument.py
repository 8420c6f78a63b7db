"""The argument of our own UDP plug-ins, such as `127.0.0.1:4444,seat=1`, and the socket that sends there."""

import math
import re
import socket
from typing import NamedTuple

from anywheel_hub.phrases import say
from anywheel_protocol import UserError
from anywheel_protocol.messages import MAX_HUB_SEATS

_ADDRESS = re.compile(r"(?:([a-z0-9][a-z0-9._-]*) *: *)?([0-9]{1,5})", re.IGNORECASE | re.ASCII)


class Option(NamedTuple):
    default: float
    least: float
    most: float
    is_whole: bool = False


class Form(NamedTuple):
    usual_port: int
    options: dict[str, Option]


_ONE_CAR = {"seat": Option(0, 0, MAX_HUB_SEATS - 1, is_whole=True), "id": Option(0, 0, 99999, is_whole=True)}
OSC_OUT = Form(9000, {"rate": Option(60, 1, 250)})
OSC_IN = Form(8000, {"hold": Option(2, 0.1, 10)})
OUTGAUGE = Form(4444, _ONE_CAR)
OUTSIM = Form(4123, _ONE_CAR)


class UdpArgument(NamedTuple):
    host: str
    port: int
    options: dict[str, float]

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def parse_argument(text: str, form: Form) -> UdpArgument:
    """HOST:PORT, or PORT on this computer, or nothing for the usual port; then any NAME=NUMBER."""
    usual_port, known = form
    address, *typed_options = (part.strip() for part in re.split(r"[,;](?![0-9]+ *(?:$|[,;]))", text))
    match = _ADDRESS.fullmatch(address or str(usual_port))
    if match is None or not 1 <= int(match[2]) <= 65535:
        raise UserError(say("udp.bad_address", text=address, port=usual_port))
    options = {name: option.default for name, option in known.items()}
    for typed in filter(None, typed_options):
        name, _, number = (part.strip().lower() for part in typed.partition("="))
        if name not in known:
            raise UserError(say("udp.bad_option", text=typed, names=", ".join(known)))
        options[name] = _number(name, number, known[name])
    return UdpArgument(match[1] or "127.0.0.1", int(match[2]), options)


def _number(name: str, typed: str, option: Option) -> float:
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        number = math.nan
    if not option.least <= number <= option.most or (option.is_whole and not number.is_integer()):
        key = "udp.bad_whole_number" if option.is_whole else "udp.bad_number"
        raise UserError(say(key, name=name, text=typed, least=f"{option.least:g}", most=f"{option.most:g}"))
    return number


class Destination:
    def __init__(self, place: UdpArgument) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            self._address = (socket.gethostbyname(place.host), place.port)
        except (OSError, UnicodeError):
            self.close()
            raise UserError(say("udp.unknown_host", host=place.host)) from None
        self._place = place
        self._fault: OSError | None = None

    def send(self, datagram: bytes) -> None:
        """A network that is down may come back, so a failure only changes the note."""
        try:
            self._socket.sendto(datagram, self._address)
            self._fault = None
        except OSError as error:
            self._fault = error

    def note(self) -> str:
        if self._fault:
            return say("udp.not_sending", place=self._place, reason=self._fault.strerror)
        return say("udp.sending", place=self._place)

    def close(self) -> None:
        self._socket.close()
