"""What each sender of OSC is holding. No I/O, and no clock."""

import re
from collections import Counter

from msgspec.structs import replace

from anywheel_hub.osc.addresses import HUB
from anywheel_hub.osc.packets import BadPacket, read_packet
from anywheel_hub.sources.channels import MAX_NAME_LENGTH
from anywheel_protocol import BUTTONS
from anywheel_protocol.messages import MAX_CHANNELS
from anywheel_protocol.plugins import Controls

MAX_SENDERS = 8
MAX_PACKETS_PER_S = 2000  # from each computer
ECHO_NS = 1_000_000_000  # a relay may take our bundles apart, so what follows the mark is ours too
REPEAT_NS = 100_000_000

_RANGES = {"steer": (-1.0, 1.0), "throttle": (0.0, 1.0), "brake": (0.0, 1.0)}
_ADDRESS = re.compile(r"(?is)(?:/anywheel(?:/seat/([0-9]{1,2}))?)?(?:/button|/channel)?/(.*)")
_NOT_IN_NAME = re.compile(r"^\W|[^\w./-]")

Fault = tuple[str, dict[str, object]]  # a phrase's key and values


class Sender:
    def __init__(self, host: str, number: int) -> None:
        device = " ".join(filter(None, (host if host != "127.0.0.1" else "", f"#{number}" if number else "")))
        self.controls = Controls(device=device, name=f"OSC {device}".strip())
        self.heard_ns: int | None = None  # None while it is silent
        self.told_ns = 0


class Senders:
    """Most OSC programs send a control only when it moves, so each is held for `hold_s` after any message.

    Then the controls and buttons are let go. The channels come back with the sender's next message.
    """

    def __init__(self, hold_s: float) -> None:
        self.fault: Fault | None = None  # the latest
        self._hold_s = hold_s
        self._senders: dict[tuple[str, int], Sender] = {}
        self._news: list[Controls] = []
        self._second = 0
        self._packets: Counter[str] = Counter()  # in that second, by host
        self._echo_until_ns = 0

    def take(self, datagram: bytes, host: str, now_ns: int) -> None:
        if now_ns // 10**9 != self._second:
            self._second, self._packets = now_ns // 10**9, Counter()
        self._packets[host] += 1
        if self._packets[host] > MAX_PACKETS_PER_S:
            self.fault = ("osc.too_fast", {"most": MAX_PACKETS_PER_S})
            return
        try:
            messages = read_packet(datagram)
        except BadPacket:
            self.fault = ("osc.not_osc", {})
            return
        for address, numbers in messages:
            number, name = _ADDRESS.fullmatch(address).groups()  # type: ignore[union-attr]
            if address == HUB:  # our own output, which would hold a seat for ever
                self._echo_until_ns, self.fault = now_ns + ECHO_NS, ("osc.own_output", {})
            elif number is not None and now_ns < self._echo_until_ns:
                continue
            elif sender := self._admit(host, int(number or 0)):
                sender.heard_ns, sender.told_ns = now_ns, now_ns - REPEAT_NS
                self._apply(sender, name, numbers)

    def news(self, now_ns: int) -> list[Controls]:
        """Each state in which a button changed, and then the newest of each sender that is due."""
        news, self._news = self._news, []
        for sender in self._senders.values():
            if sender.heard_ns is None:
                continue
            if now_ns - sender.heard_ns >= self._hold_s * 1e9:
                self._let_go(sender)
            elif now_ns - sender.told_ns < REPEAT_NS:
                continue
            sender.told_ns = now_ns
            news.append(sender.controls)
        return news

    def _admit(self, host: str, number: int) -> Sender | None:
        if (host, number) not in self._senders:
            if len(self._senders) >= MAX_SENDERS:
                silent = [key for key, each in self._senders.items() if each.heard_ns is None]
                if not silent:
                    self.fault = ("osc.too_many_senders", {"most": MAX_SENDERS})
                    return None
                del self._senders[silent[0]]
            self._senders[host, number] = Sender(host, number)
        return self._senders[host, number]

    def _let_go(self, sender: Sender) -> None:
        at_rest = replace(sender.controls, steer=0.0, throttle=0.0, brake=0.0, held=())
        if at_rest != sender.controls:
            self.fault = ("osc.let_go", {"seconds": f"{self._hold_s:g}"})
        sender.controls, sender.heard_ns = at_rest, None

    def _apply(self, sender: Sender, name: str, numbers: list[float]) -> None:
        control = name.lower()
        if control in BUTTONS:
            for is_down in [numbers[0] >= 0.5] if numbers else (True, False):  # a bang is a tap
                self._press(sender, control, is_down)
        elif control in _RANGES and numbers:
            least, most = _RANGES[control]
            sender.controls = replace(sender.controls, **{control: max(least, min(most, numbers[0]))})
        elif name:
            self._set_channels(sender, name, numbers)

    def _press(self, sender: Sender, button: str, is_down: bool) -> None:
        held = sender.controls.held
        if is_down != (button in held):
            held = (*held, button) if is_down else tuple(each for each in held if each != button)
            sender.controls = replace(sender.controls, held=held)
            self._news.append(sender.controls)

    def _set_channels(self, sender: Sender, name: str, numbers: list[float]) -> None:
        channels = dict(sender.controls.channels)
        for place, number in enumerate(numbers, 1):
            numbered = f"{name}/{place}" if len(numbers) > 1 else name
            # The end of a long address is what tells it from its neighbours.
            channel = _NOT_IN_NAME.sub("_", numbered[-MAX_NAME_LENGTH:])
            if channel in channels or len(channels) < MAX_CHANNELS:
                channels[channel] = number
            else:
                self.fault = ("osc.too_many_channels", {"most": MAX_CHANNELS})
        sender.controls = replace(sender.controls, channels=channels)
