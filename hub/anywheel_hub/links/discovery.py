"""Answers the phone app's search for hubs. No I/O, and no clock."""

from anywheel_hub.pairing import Allowance
from anywheel_plumbing.text import printable
from anywheel_protocol import codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.phone_messages import Discover, HubHere

_LONGEST_NAME = 40  # so that, whatever its letters, the answer fits the 256 bytes that the app sends
_MAX_ASKERS = 1024


def as_question(data: bytes) -> Discover | None:
    # The decoder alone would also take a message with no type.
    if b'"discover"' not in data:
        return None
    try:
        return codec.decode_discover(data)
    except MessageError:
        return None


class Discovery:
    """Answers `discover` messages.

    A UDP sender can claim any address, so answers are rationed, and never outweigh their questions.
    """

    def __init__(self, name: str, port: int) -> None:
        self._name = printable(name, _LONGEST_NAME)
        self._port = port
        self._askers: dict[str, Allowance] = {}
        self._everybody = Allowance(burst=200, per_s=200.0)

    def answer(self, question: Discover, question_bytes: int, host: str, now_ns: int) -> HubHere | None:
        own = self._askers.get(host) or Allowance(burst=10, per_s=5.0)
        if own.is_spent(now_ns) or self._everybody.is_spent(now_ns):
            return None
        answer = HubHere(self._name, self._port, question.seq)
        if len(codec.encode_json(answer)) > question_bytes:
            return None
        own.spend(now_ns)
        self._everybody.spend(now_ns)
        self._askers[host] = own
        if len(self._askers) > _MAX_ASKERS:
            del self._askers[next(iter(self._askers))]
        return answer
