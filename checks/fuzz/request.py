"""Four programs' samples, feedback and commands, through to the seats and the replies."""

import json
from pathlib import Path
from types import SimpleNamespace

import msgspec

from anywheel_hub.host_commands import HostCommands
from anywheel_hub.join import Join
from anywheel_hub.links.adapters import Adapter
from anywheel_hub.links.requests import Requests
from anywheel_hub.mapping.mapping_commands import MappingCommands
from anywheel_hub.pairing import Pairing
from anywheel_hub.partner_commands import PartnerCommands
from anywheel_hub.settings import Settings
from anywheel_hub.settings_file import write_changes
from anywheel_protocol import BUTTONS, KINDS, Feedback, HandPose, Sample, codec
from anywheel_protocol.messages import Command, Reply
from anywheel_protocol.phone_messages import Hello, PhoneSample
from checks.fuzz.hub_state import Hub, check_text, step
from checks.fuzz.mutation import BREAK, Dice, in_msgpack, in_parts

_COMMANDS = {
    "info": {},
    "assign": {"source": "script:a", "seat": 1},
    "pin": {"seat": 0, "kind": "xr", "cycle": False},
    "lock": {"seat": 0, "source": "keyboard:a", "locked": True, "host": False},
    "set_shaping": {"kind": "xr", "dead_zone": 0.2, "curve": 2.0, "steer_ramp_per_s": 3.0, "reach_m": 0.0},
    "release_port": {"port": None, "seconds": 1.0},
    "remove": {"source": "phone:1", "removed": True},
    "tune": {"kind": "keyboard", "pedal_ramp_per_s": 1.0, "keys": {"left": ["j"]}},
    "set_turn": {"seconds": 2.0},
    "skip_turn": {"seat": 0},
    "set_code": {"code": "1234", "unpair": True},
    "choose_adapter": {"address": "127.0.0.1"},
    "clear_laps": {},
    "set_seats": {"count": 3},
    "call_round": {"contest": "a", "after": 0, "seats": 2},
    "hold_round": {"contest": "a", "number": 1, "players": ["script:a", "phone:1"], "go_in_s": 1.0},
    "result": {"source": "script:a", "contest": "a", "seconds": 9.0, "round": 1, "place": 1, "marks": ["w"]},
    "final": {"wanted": True, "automatic": True},
    "hide_name": {"player": "script:a"},
    "new_day": {},
    "set_mapping": {
        "source": "script:a",
        "mapping": {"left": {"channel": "a", "rest": 1, "full": 0, "wraps": 9}},
    },
    "learn_mapping": {"action": "start", "source": "script:a", "step": "rest", "channel": "a"},
    "share_seat": {"source": "script:a", "follows": "keyboard:a", "gives": ["steering", "pedals"]},
}

WATCHED = ("anywheel_hub", "anywheel_plumbing", "anywheel_protocol")
WORDS = (
    *("sample", "feedback", "command", "script:a", "keyboard:a", "xr:a", "phone:1", "phone:2", "w", "a"),
    *(*BUTTONS, *KINDS, *_COMMANDS, *Sample.__struct_fields__, *HandPose.__struct_fields__),
    *sorted({name for args in _COMMANDS.values() for name in args}),
    *sorted({name for shaping in Settings().shapings().values() for name in shaping.__struct_fields__}),
)


class _Unplugged(Requests):
    """Takes requests and answers them as the hub does, but has no socket."""

    def __init__(self, hub: Hub) -> None:
        self._board, self._commands = hub.board, hub.commands

    def _reply(self, route: list[bytes], reply: Reply) -> None:
        codec.decode_reply(codec.encode(reply))
        json.loads(codec.encode_json(reply))
        assert reply.ok or reply.error
        check_text(reply.error or "")


def seeds(folder: Path) -> list[bytes]:
    def hands(seq: int, x: float, y: float, grip: float) -> Sample:
        left, right = (HandPose((side * x, side * y, 0.0), tracked=True, grip=grip) for side in (-1, 1))
        return Sample("xr", "a", seq, rim_m=0.18, left=left, right=right)

    keys = Sample("keyboard", "a", 1, keys=["w", "a"], presses={"reset": 1})
    script = Sample("script", "a", 1, x=0.5, y=1.0, tilt=(0.1, 0.2), held=["action"], name="Bot")
    turn = [hands(1, 0.18, 0.0, 1.0), hands(2, 0.1, 0.15, 1.0), hands(3, 0.1, 0.15, 0.0)]
    commands = [Command(1, name, args) for name, args in _COMMANDS.items()]
    talks = [
        turn,
        [keys, Feedback(0, 10.0, 0.5), script],
        [commands[4], *turn],
        [keys, script, *commands],
        *([keys, script, command, keys] for command in commands),
    ]
    return [BREAK.join(step(codec.encode(message)) for message in talk) for talk in talks]


def mutate(data: bytes, dice: Dice) -> bytes:
    def in_step(part: bytes, dice: Dice) -> bytes:
        return dice.randbytes(1) + part[1:] if dice.random() < 0.1 else part[:1] + in_msgpack(part[1:], dice)

    return in_parts(data, dice, in_step)


def run(data: bytes, folder: Path) -> None:
    hub, changes = Hub(seats=2), {}
    pairing = Pairing(hub.board, "482913")
    file = SimpleNamespace(save=changes.__setitem__, describe=dict)
    HostCommands(hub.commands, hub.board, pairing, Join([Adapter("lo", "127.0.0.1")], 5555, pairing), file)
    MappingCommands(hub.commands, hub.board, file)
    PartnerCommands(hub.commands, hub.board, file)
    for number in range(3 * (len(data) % 2)):  # two in the seats, and one in the queue
        peer = ("127.0.0.1", number)
        welcome = pairing.receive(codec.encode_json(Hello(pairing.code, str(number))), peer, hub.now_ns)
        pairing.receive(codec.encode_json(PhoneSample(welcome.token, 1, 0.0, 0.0)), peer, hub.now_ns)
    requests = _Unplugged(hub)
    for sender, message in hub.messages(data):
        requests._take(b"program %d" % sender, [message], hub.now_ns)
        for status, _ in pairing.statuses(hub.now_ns):
            assert codec.decode_to_phone(codec.encode_json(status)) == status
    msgspec.convert(msgspec.to_builtins(hub.board.settings), Settings)
    if changes and len(data) % 8 == 0:  # seldom, since it waits for the disk
        (folder / "hub.toml").unlink(missing_ok=True)
        write_changes(folder / "hub.toml", changes)
