"""The addresses at which phones might reach this computer. Nothing is sent to find them."""

import ipaddress
import re
from dataclasses import dataclass

import ifaddr

from anywheel_hub.phrases import say
from anywheel_protocol import UserError

_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|802\.11|^en0$", re.IGNORECASE)
_HOTSPOT = re.compile(r"wi-?fi direct|hosted network", re.IGNORECASE)  # Windows calls these virtual too
_VIRTUAL = re.compile(
    r"^(br-|veth|tun|tap|utun|wg|zt|virbr|vmnet|vboxnet|bridge|lxc|lxd|cni|podman|ppp|ipsec)"
    r"|docker|virtual|vpn|wsl|vmware|tailscale|wireguard|wintun|zerotier|anyconnect|bluetooth",
    re.IGNORECASE,
)
_HOST_NAME = re.compile(r"([a-z0-9][a-z0-9-]{0,62}\.)*[a-z][a-z0-9-]{0,62}")


@dataclass(frozen=True)
class Adapter:
    name: str
    address: str


def phone_adapters(bind: str = "0.0.0.0") -> list[Adapter]:
    """The likeliest first: Wi-Fi, then cable, then this computer's hotspot, then virtual adapters."""
    found = [
        Adapter(adapter.nice_name, each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    if not ipaddress.ip_address(bind).is_unspecified:
        return [next((each for each in found if each.address == bind), Adapter(bind, bind))]
    reachable = [each for each in found if not ipaddress.ip_address(each.address).is_loopback]
    return sorted(reachable, key=_rank) or [Adapter("loopback", "127.0.0.1")]


def advertised_adapter(host: str) -> Adapter:
    """For an address that is none of this computer's own, such as that of a container's host."""
    host = host.strip().lower()
    try:
        address = ipaddress.IPv4Address(host)
    except ValueError:
        is_usable = len(host) <= 253 and _HOST_NAME.fullmatch(host) is not None
    else:
        is_usable = not (address.is_unspecified or address.is_multicast)
    if not is_usable:
        raise UserError(say("error.bad_advertise", host=host))
    return Adapter("--advertise", host)


def phone_addresses(bind: str) -> list[str]:
    return [adapter.address for adapter in phone_adapters(bind)]


def _rank(adapter: Adapter) -> tuple[bool, int, str]:
    if _HOTSPOT.search(adapter.name):
        kind = 2
    elif _VIRTUAL.search(adapter.name):
        kind = 3
    else:
        kind = 0 if _WIRELESS.search(adapter.name) else 1
    # An adapter that is connected to nothing gives itself a link-local address.
    return ipaddress.ip_address(adapter.address).is_link_local, kind, adapter.address
