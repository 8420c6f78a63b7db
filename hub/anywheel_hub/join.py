"""How phones join: the adapter, the port and the code that make up the QR link. No I/O."""

from dataclasses import asdict
from typing import Any

from anywheel_hub.links.adapters import Adapter
from anywheel_hub.pairing import Pairing
from anywheel_hub.refusals import Refusal

HTTPS_OFFSET = 3


class Join:
    def __init__(
        self, adapters: list[Adapter], port: int, pairing: Pairing, advertised: Adapter | None = None
    ) -> None:
        self.advertised = advertised  # it stands in for all the adapters
        self.follow(adapters)
        self.port = port
        self.https_port = port + HTTPS_OFFSET
        self.unreached = False  # the link has been shown for a while, and no phone has come
        self._pairing = pairing
        self._wanted: str | None = None

    def follow(self, adapters: list[Adapter]) -> None:
        """Takes the present list of adapters, the likeliest first."""
        self.adapters = [self.advertised] if self.advertised else adapters

    @property
    def code(self) -> str:
        return self._pairing.code

    @property
    def chosen(self) -> Adapter:
        for adapter in self.adapters:
            if adapter.address == self._wanted:
                return adapter
        return self.adapters[0]

    @property
    def url(self) -> str:
        return f"http://{self.chosen.address}:{self.port}/?code={self.code}"

    def choose(self, address: str) -> None:
        addresses = [adapter.address for adapter in self.adapters]
        if address not in addresses:
            text = f"No adapter has the address {address!r}. Use {', '.join(addresses)}."
            raise Refusal("no_adapter", text, address=address)
        self._wanted = address

    def describe(self) -> dict[str, Any]:
        """The `join` of the `info` command."""
        chosen = self.chosen
        return {
            "url": self.url,
            "address": chosen.address,
            "addresses": [chosen.address, *(each.address for each in self.adapters if each != chosen)],
            "adapters": [asdict(adapter) for adapter in self.adapters],
            "port": self.port,
            "code": self.code,
            "unreached": self.unreached,
        }
