"""The hub's side of the phone protocol, over UDP, WebSocket or POST alike. No I/O, and no clock."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from anywheel_hub.phrases import say
from anywheel_hub.prompts import status_of
from anywheel_hub.sources.phone import Phone
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import UserError, codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.phone_messages import (
    FromPhone,
    Hello,
    PhoneSample,
    PhoneStatus,
    Refused,
    ToPhone,
    Welcome,
)

Peer = tuple[str, int]

_MAX_GUESSERS = 1024
_STATUS_FOR_NS = 2_000_000_000  # after a phone's last message


def pairing_code(chosen: str | None) -> str:
    if chosen is None:
        return f"{secrets.randbelow(1_000_000):06d}"
    if not re.fullmatch(r"[0-9]{4,12}", chosen):
        raise UserError(say("error.bad_code", chosen=chosen))
    return chosen


@dataclass
class Allowance:
    """A token bucket, kept as the time at which it will be full again."""

    burst: int
    per_s: float
    full_ns: int = 0

    def is_spent(self, now_ns: int) -> bool:
        return (self.full_ns - now_ns) * self.per_s / 1e9 > self.burst - 1

    def spend(self, now_ns: int) -> None:
        self.full_ns = max(self.full_ns, now_ns) + round(1e9 / self.per_s)


@dataclass
class Paired:
    phone: Phone
    token: str
    code: str  # the one that it last gave, which stays good for it when the host sets another
    peer: Peer = ("", 0)
    greeted_ns: int = 0
    link: str = ""  # the one that last carried its messages, and so carries its status


class Pairing:
    def __init__(self, board: Switchboard, code: str) -> None:
        self.code = code
        self.changed = False  # a sample reached a seat; the link publishes, then clears this
        self.greeted = False  # some phone has said hello, with whatever code
        self.count = 0  # of the phones that have paired, which gives each its number
        self._board = board
        self._by_id: dict[str, Paired] = {}
        self._by_token: dict[str, Paired] = {}
        self._guesses: dict[str, Allowance] = {}
        self._all_guesses = Allowance(burst=60, per_s=5.0)  # a UDP sender can claim any address

    @property
    def phones(self) -> dict[str, Paired]:
        """By each phone's own id, without those that the hub has forgotten."""
        return {key: each for key, each in self._by_id.items() if each.phone.id in self._board.sources}

    def admit(self, phone_id: str, paired: Paired, now_ns: int) -> bool:
        """False if the hub is full."""
        if not self._board.add(paired.phone, now_ns):
            return False
        paired.phone.player = hashlib.sha256(phone_id.encode()).hexdigest()[:16]  # the id is never published
        self.count = max(self.count, paired.phone.number)
        self._by_id = self.phones | {phone_id: paired}
        self._by_token = {each.token: each for each in self._by_id.values()}
        return True

    def unpair_all(self, now_ns: int) -> None:
        """Those that the host removed are remembered, so that they stay out."""
        for paired in self.phones.values():
            if not paired.phone.removed:
                self._board.seating.dismiss(paired.phone, now_ns)
                del self._board.sources[paired.phone.id]

    def receive(self, data: bytes, peer: Peer, now_ns: int, link: str = "udp") -> ToPhone | None:
        """Takes one message and returns the answer to it, if any."""
        try:
            message = codec.decode_from_phone(data)
        except MessageError:
            self.count_rubbish(peer)
            return None
        return self.take(message, peer, now_ns, link)

    def count_rubbish(self, peer: Peer) -> None:
        self._board.count_dropped(next((p.phone for p in self._by_id.values() if p.peer == peer), None))

    def take(self, message: FromPhone, peer: Peer, now_ns: int, link: str) -> ToPhone | None:
        """As `receive`, for a message that has been decoded."""
        board = self._board
        if not isinstance(message, PhoneSample):
            self.greeted = True
            return self._greet(message, peer, now_ns, link)
        paired = self._by_token.get(message.token)
        if paired is None or paired.phone.id not in board.sources:
            board.dropped += 1
            return Refused("unknown token")
        if paired.phone.removed:
            return Refused("removed")
        if paired.phone.read(message, now_ns):
            paired.peer, paired.link = peer, link
            self.changed |= board.heard(paired.phone, now_ns, message)
        elif link != "udp" and not paired.phone.live:
            # Another tab of this phone counted further, and has stopped. The status's `seq` shows that to
            # this tab, which then says hello.
            return status_of(paired.phone, board, now_ns)
        return None

    def statuses(
        self, now_ns: int, link: str = "udp", peer: Peer | None = None
    ) -> Iterator[tuple[PhoneStatus, Peer]]:
        """What to tell each phone that is still there, or only the one at `peer`."""
        for paired in self._by_id.values():
            if paired.link != link or peer not in (None, paired.peer):
                continue
            phone = paired.phone
            is_paired = not phone.removed and phone.id in self._board.sources
            if is_paired and now_ns - max(phone.heard_ns, paired.greeted_ns) < _STATUS_FOR_NS:
                yield status_of(phone, self._board, now_ns), paired.peer

    def _greet(self, hello: Hello, peer: Peer, now_ns: int, link: str) -> Welcome | Refused:
        paired = self.phones.get(hello.id)
        codes = (self.code, paired.code) if paired else (self.code,)
        is_right = any(secrets.compare_digest(hello.code.encode(), code.encode()) for code in codes)
        # Somebody else's guessing must not lock out a phone that has already paired.
        if paired is None or not is_right:
            refusal = self._check_guess(is_right, peer[0], now_ns)
            if refusal is not None:
                self._board.dropped += 1
                return refusal
        if paired is not None and paired.phone.removed:
            return Refused("removed")
        if paired is None:
            paired = Paired(
                Phone(self.count + 1, self._board.settings), secrets.token_urlsafe(12), hello.code
            )
            if not self.admit(hello.id, paired, now_ns):
                return Refused("hub is full")
        paired.code, paired.peer, paired.link, paired.greeted_ns = hello.code, peer, link, now_ns
        phone, results = paired.phone, self._board.results
        phone.rename("" if phone.player in results.hidden_names else hello.name)
        self._board.results = results.with_name(phone.player, phone.name)
        phone.greet()
        return Welcome(paired.token)

    def _check_guess(self, is_right: bool, host: str, now_ns: int) -> Refused | None:
        own = self._guesses.get(host) or Allowance(burst=5, per_s=0.5)
        if own.is_spent(now_ns) or self._all_guesses.is_spent(now_ns):
            return Refused("too many tries")  # even for the right code, or guessing could go on
        if is_right:
            return None
        own.spend(now_ns)
        self._all_guesses.spend(now_ns)
        self._guesses[host] = own
        if len(self._guesses) > _MAX_GUESSERS:
            del self._guesses[next(iter(self._guesses))]
        return Refused("wrong code")
