"""Four phones' messages, through discovery and pairing to the seats, the queue and the answers."""

import json
from pathlib import Path

from anywheel_hub.links.discovery import Discovery, as_question
from anywheel_hub.pairing import Pairing
from anywheel_protocol import BUTTONS, codec
from anywheel_protocol.phone_messages import Welcome
from checks.fuzz.hub_state import Hub, step
from checks.fuzz.mutation import BREAK, Dice, in_json, in_parts

CODE = "482913"
TOKEN = "$token"  # stands for the one that the sender was last given
WATCHED = ("anywheel_hub", "anywheel_plumbing", "anywheel_protocol")
WORDS = (
    *("type", "hello", "sample", "discover", "code", "id", "name", "token", "seq", "x", "y", "tilt", "held"),
    *("presses", "busy", "v", CODE, TOKEN, *BUTTONS),
)


def seeds(folder: Path) -> list[bytes]:
    def says(sender: int, pause: int = 0, **message: object) -> bytes:
        return step(json.dumps(message).encode(), sender, pause)

    def visit(sender: int, pause: int) -> list[bytes]:
        sample = {"type": "sample", "token": TOKEN, "x": 0.5, "y": -0.3}
        return [
            says(sender, type="hello", code=CODE, id=f"phone {sender}", name="Blue"),
            says(sender, **sample, seq=1, tilt=[0.1, 0.2]),
            says(sender, pause, **sample, seq=2, held=["action"], presses={"action": 1}),
        ]

    return [
        BREAK.join(visit(0, 0)),
        BREAK.join([*visit(0, 0), *visit(1, 3), *visit(2, 5), *visit(0, 6)]),
        BREAK.join([says(0, type="hello", code="1", id="a")] * 7),
        says(0, type="discover", seq=1, pad=" " * 200),
    ]


def mutate(data: bytes, dice: Dice) -> bytes:
    def in_step(part: bytes, dice: Dice) -> bytes:
        return dice.randbytes(1) + part[1:] if dice.random() < 0.2 else part[:1] + in_json(part[1:], dice)

    return in_parts(data, dice, in_step)


def run(data: bytes, folder: Path) -> None:
    hub, tokens = Hub(seats=1 + len(data) % 2), {}
    pairing, discovery = Pairing(hub.board, CODE), Discovery("hub", 5555)
    for sender, message in hub.messages(data):
        message, host = message.replace(TOKEN.encode(), tokens.get(sender, b"")), f"127.0.0.{sender + 1}"
        if question := as_question(message):
            answer = discovery.answer(question, len(message), host, hub.now_ns)
            assert answer is None or len(codec.encode_json(answer)) <= len(message), "an answer amplifies"
        else:
            answer = pairing.receive(message, (host, 5000), hub.now_ns)
        if isinstance(answer, Welcome):
            assert codec.decode_from_phone(message).code == CODE, "a wrong code was let in"
            tokens[sender] = answer.token.encode()
        for reply in filter(None, [answer, *(status for status, _ in pairing.statuses(hub.now_ns))]):
            assert codec.decode_to_phone(codec.encode_json(reply)) == reply
