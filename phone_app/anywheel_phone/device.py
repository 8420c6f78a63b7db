"""What the app needs of the machine that it runs on. This base class is for a computer."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path

from anywheel_phone.address import DEFAULT_PORT, HubAddress
from anywheel_phone.tilt import Vector


@dataclass
class Device:
    name: str
    language: str
    folder: Path  # for the app's own file
    search_port: int | None = DEFAULT_PORT  # None: do not look for hubs

    def where_to_ask(self) -> list[HubAddress]:
        port = self.search_port
        return [] if port is None else [HubAddress(host, port) for host in self.broadcast_addresses()]

    def broadcast_addresses(self) -> list[str]:
        """One for each network, since 255.255.255.255 leaves by the default route alone, if there is one."""
        import ifaddr  # not in the APK

        networks = {
            ipaddress.IPv4Network((each.ip, each.network_prefix), strict=False)
            for adapter in ifaddr.get_adapters()
            for each in adapter.ips
            if isinstance(each.ip, str)
        }
        shared = [each for each in networks if not each.is_loopback and each.prefixlen < 31]
        return [str(each.broadcast_address) for each in shared] or ["127.0.0.1"]

    def sense(self, wanted: bool) -> bool:
        """Starts or stops the accelerometer. False if there is none."""
        return False

    def acceleration(self) -> Vector | None:
        """The reading that came since the last call, if one did."""
        return None

    def quarter_turns(self) -> int:
        return 0

    def vibrate(self, seconds: float) -> None:
        """A computer has no motor."""
