"""Where a hub is. One base port gives all the others."""

import re
from dataclasses import dataclass

from anywheel_protocol.errors import UserError
from anywheel_protocol.phrases import say

DEFAULT_PORT = 8890
HIGHEST_PORT = 65532  # the hub's ports run from P to P+3
DEFAULT_ADDRESS = f"127.0.0.1:{DEFAULT_PORT}"

_HOST_AND_PORT = re.compile(r"([a-z0-9][a-z0-9._-]*)(?::([0-9]{1,5}))?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Reads HOST:PORT, where PORT is the hub's base port, or HOST alone for the default port."""
        match = _HOST_AND_PORT.fullmatch(text.strip())
        if match is None or not 1 <= (port := int(match[2] or DEFAULT_PORT)) <= HIGHEST_PORT:
            raise UserError(
                say(
                    "error.bad_address", text=text, highest_port=HIGHEST_PORT, default_address=DEFAULT_ADDRESS
                )
            )
        if match[1].isdigit():
            raise UserError(say("error.no_host", text=text, port=match[1]))
        return cls(match[1], port)

    @property
    def is_local(self) -> bool:
        """On loopback, where no key is needed."""
        return re.fullmatch(r"localhost|127(\.[0-9]+){3}", self.host, re.IGNORECASE) is not None

    @property
    def stream(self) -> str:
        """The ZeroMQ endpoint that publishes snapshots."""
        return f"tcp://{self.host}:{self.port + 1}"

    @property
    def requests(self) -> str:
        """The ZeroMQ endpoint that takes samples, feedback and commands."""
        return f"tcp://{self.host}:{self.port + 2}"

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"
