"""A hub's address and pairing code, as people type them."""

import ipaddress
import re
from typing import NamedTuple

DEFAULT_PORT = 8890
LONGEST_CODE = 12

_TYPED = re.compile(r"(?:http://)?([a-z0-9][a-z0-9._-]{0,252})(?::([0-9]{1,5}))?(?:/.*)?", re.ASCII)


class HubAddress(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else f"{self.host}:{self.port}"


def parse_address(text: str) -> HubAddress | None:
    """Reads HOST, HOST:PORT or the hub's http link. None if it is none of them."""
    match = _TYPED.fullmatch(text.strip().lower())
    if match is None or not 1 <= (port := int(match[2] or DEFAULT_PORT)) <= 65535:
        return None
    if re.fullmatch(r"[0-9.]+", match[1]):
        try:
            ipaddress.IPv4Address(match[1])  # the system would take an unfinished 192.168.1 as 192.168.0.1
        except ValueError:
            return None
    return HubAddress(match[1], port)


def is_code(text: str) -> bool:
    return re.fullmatch(rf"[0-9]{{4,{LONGEST_CODE}}}", text) is not None
