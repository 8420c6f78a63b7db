"""The lesson's program: that its pictures show it truly, and that it works on a board."""

import json
import re

from anywheel_hub.web.files import FOLDER
from anywheel_plumbing.language import Phrases
from anywheel_protocol import Client
from tests.rigs import makecode
from tests.rigs.microbit import Microbit
from tests.rigs.processes import Hub, wait_for_seat, wait_until

LESSON = FOLDER / "lesson"
BLOCKS = json.loads((LESSON / "blocks.json").read_text("utf-8"))
PHRASES = {name: Phrases(LESSON, name).texts for name in ("en", "es")}

SYNTAX = {
    "forever": "basic.forever(function ()",
    "arrow": "{}",
    "get": "{}",
    "array": "[{}, {}]",
    "set": "{} = {}",
    "change": "{} += {}",
    "compare": "{} {} {}",
    "if": "if ({})",
    "else_if": "else if ({})",
    "else": "else",
}


def expression(value):
    if not isinstance(value, list):
        return str(value)
    kind, *slots = value
    return (SYNTAX.get(kind) or BLOCKS["kinds"][kind]["api"] + "({})").format(*map(expression, slots))


def source(statements):
    """The text that these blocks stand for, without those that the learner throws away."""
    text = ""
    for each in (each for each in statements if "only" not in each):
        text += expression(each["block"])
        if "body" in each:
            text += " { " + source(each["body"]) + ("})" if each["block"] == ["forever"] else "}")
        text += " " + source(each.get("otherwise", []))
    return text


def test_the_pictures_show_the_program_that_is_compiled():
    written = (makecode.LESSON_PROJECT / "main.ts").read_text()
    drawn = "let tilt = 0 let buttons = 0 " + source(BLOCKS["program"])
    assert drawn.split() == written.split()


def test_the_blocks_have_makecodes_own_words_and_colours():
    target = makecode.target()
    apis = target["apiInfo"]["libs/core"]["apis"]["byQName"]
    for kind in (each for each in BLOCKS["kinds"].values() if "api" in each):
        assert kind["en"] == re.sub(r"%[\w=]+", "%", apis[kind["api"]]["attributes"]["block"]).replace(
            "|", " "
        )
        assert kind["api"].startswith(kind["drawer"] + ".")
    for name, words in BLOCKS["choices"].items():
        if "." in name:
            assert words["en"] == apis[name].get("attributes", {}).get("block", name.partition(".")[2])
    colours = dict(re.findall(r"\.(\w+) \{ --colour: (#\w+)", (LESSON / "blocks.css").read_text()))
    for drawer in {kind["drawer"] for kind in BLOCKS["kinds"].values()}:
        real = target["appTheme"]["blockColors"].get(drawer) or apis[drawer]["attributes"]["color"]
        assert colours[drawer] == real.lower()


def test_both_languages_name_the_same_blocks():
    def marks(text):
        return sorted(re.findall(r"<[a-z]+>|\[[a-z]+\||\{\w+\}", text))

    english, spanish = ({key: marks(text) for key, text in PHRASES[name].items()} for name in ("en", "es"))
    assert english == spanish


def test_the_program_compiles_offline_and_drives_the_hub(tmp_path):
    hex_file = makecode.build(makecode.LESSON_PROJECT, tmp_path)
    with (
        Microbit(hex_file=hex_file) as board,
        Hub("--serial", board.port) as hub,
        Client(hub.address) as client,
    ):
        board.start()
        wait_for_seat(client, timeout_s=60, status="live", kind="microbit", steer=0.0, throttle=0.0)
        board.set(x=600, b=True)
        wait_for_seat(client, timeout_s=30, throttle=1.0, brake=0.0)
        wait_until(lambda: 0.45 < client.latest().seat(0).steer < 0.6, 30, "a right turn")
        board.set(x=-600, a=True, b=False)
        wait_for_seat(client, timeout_s=30, throttle=0.0, brake=1.0)
        wait_until(lambda: -0.6 < client.latest().seat(0).steer < -0.45, 30, "a left turn")
        board.set(b=True)
        wait_for_seat(client, timeout_s=30, status="live", throttle=0.0, brake=0.0)
        # An arrow in the sending loop would allow fewer than two lines a second.
        wait_until(
            lambda: client.command("info", timeout_s=20)["sources"][0]["rate_hz"] > 5, 30, "a fast loop"
        )
