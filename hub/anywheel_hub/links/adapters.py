"""The addresses at which phones might reach this computer. Nothing is sent to find them."""

import ipaddress
import re

import ifaddr

_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|^en0$", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(br-|veth|tun|tap|utun|wg|zt|virbr|vmnet|bridge)|docker|virtual|vpn|wsl|vmware|tailscale|wireguard",
    re.IGNORECASE,
)


def phone_addresses(bind: str) -> list[str]:
    """The likeliest first: Wi-Fi, then cable, then virtual adapters."""
    if not ipaddress.ip_address(bind).is_unspecified:
        return [bind]
    ranked = []
    for adapter in ifaddr.get_adapters():
        rank = 2 if _VIRTUAL.search(adapter.nice_name) else 0 if _WIRELESS.search(adapter.nice_name) else 1
        for each in adapter.ips:
            if isinstance(each.ip, str) and not (address := ipaddress.ip_address(each.ip)).is_loopback:
                ranked.append((address.is_link_local, rank, each.ip))
    return [ip for *_, ip in sorted(ranked)] or ["127.0.0.1"]
