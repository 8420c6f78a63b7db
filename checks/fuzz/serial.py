"""A serial port's bytes, in any pieces and at any pace, through to the seats."""

from itertools import cycle
from pathlib import Path

from anywheel_hub.links.serial_sources import SerialSources
from checks.fuzz.hub_state import Hub, step
from checks.fuzz.mutation import BREAK, Dice, in_parts, in_text

WATCHED = ("anywheel_hub",)
WORDS = (
    *(
        "\n",
        "\r\n",
        ",",
        ";",
        "|",
        "\t",
        ":",
        "=",
        "x:",
        "y:",
        "ab:",
        "both:",
        "true",
        "false",
        "e99",
        "\u2212",
    ),
    *("@A,", "#anywheel,1,bridge,7", "#anywheel,1,remote,7,A", "<DAPLink:Overflow>", "Traceback", "()", "{}"),
    *("dist:", "gyro.x=", '"b1": ', "nan", " cm", ">", "Left pedal", "\0", "vehicle?"),
)

_UNPLUGS = 3  # the sender that stands for a cable pulled out and put back
_MAKES = (("microbit:port", "microbit:port"), ("board:uno", None), ("microbit:9904", None))  # in turn
_PROGRAMS = (
    ["-512,0\r\n", "300,1,40,0\r\n", "1024,-1,0,1\n", "0,0,0,1\n", "0,0,", "0,0\n"],
    ["x:120\n", "ab:1\n", "y:-30\n", "{'x': 5, 'both': True}\n", "(1,5; 0)\n", "speed=3\n", "4\t2\n"],
    ["#anywheel,1,bridge,7\n", "@ANA,200,1,0,0\n", "@BO,-900,0,5,1\n", "@ANA,?\n", "<DAPLink:Overflow>\n"],
    ["".join(f"@R{number},0,1\n" for number in range(30)), "9" * 300, "\nTraceback (most recent\n"],
    [
        "wheel:512,gas:800,dist:37,b1:1\r\n",
        "gas=3,5 cm\n",
        '{"b1": true, "t": nan}\n',
        "x:512,ab:1,gas:800\n",
    ],
    [
        ",".join(f"sensor_{number}:1023" for number in range(40)) + "\n",
        "\0\x18\x06" * 30,
        "x,ab,light\n1,0,7\n",
    ],
)


def seeds(folder: Path) -> list[bytes]:
    return [
        BREAK.join(step(piece.encode(), pause=pause) for piece in ["\n", *program])
        for program in _PROGRAMS
        for pause in (0, 4)
    ]


def mutate(data: bytes, dice: Dice) -> bytes:
    return in_parts(data, dice, in_text)


def run(data: bytes, folder: Path) -> None:
    hub = Hub(seats=2)

    makes = cycle(_MAKES)

    def opened() -> SerialSources:
        source_id, microbit_id = next(makes)
        return SerialSources(hub.board, source_id, lambda greeting: None, hub.now_ns, microbit_id=microbit_id)

    port = opened()
    for sender, piece in hub.messages(data):
        port.feed(piece, hub.now_ns)
        if sender == _UNPLUGS:
            port.unplug(hub.now_ns)
            port = opened()
