"""Finds the hubs on the local network."""

import math
from collections.abc import Callable

from anywheel_phone import wire
from anywheel_phone.address import HubAddress
from anywheel_phone.channel import Channel

_ASK_EVERY_S = 1.0
_GONE_AFTER_S = 5.0  # Wi-Fi does not repeat a broadcast, so several in a row may be lost
_MOST_HUBS = 16


class Finder:
    def __init__(self, where_to_ask: Callable[[], list[HubAddress]]) -> None:
        self._where_to_ask = where_to_ask
        self._channel = Channel()
        self._asked_s = -math.inf
        self._heard: dict[HubAddress, tuple[str, float]] = {}

    def search(self, now_s: float) -> dict[HubAddress, str]:
        """Asks again if it is time to, and returns the names of the hubs that have answered lately."""
        if now_s - self._asked_s >= _ASK_EVERY_S:
            self._asked_s = now_s
            for target in self._where_to_ask():
                self._channel.send(wire.discover(0), target)
        for message, sender, time_s in self._channel.arrivals():
            if isinstance(message, wire.HubHere):
                self._heard[HubAddress(sender.host, message.port)] = (message.name, time_s)
        recent = [(hub, heard) for hub, heard in self._heard.items() if now_s - heard[1] < _GONE_AFTER_S]
        self._heard = dict(recent[:_MOST_HUBS])
        return {hub: name for hub, (name, _) in self._heard.items()}

    def close(self) -> None:
        self._channel.close()
