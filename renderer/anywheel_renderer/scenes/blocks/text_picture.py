"""The game as lines of text."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from anywheel_plumbing.text import printable
from anywheel_protocol import Reading
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.blocks.game import Blocks, Light, Phase
from anywheel_renderer.scenes.blocks.pieces import SIZE, outline

_AMBER, _GREEN, _RED, _DIM = "#ffbe3c", "#5cdc82", "#ff6054", "bright_black"
_STYLES = {Light.LANDED: _RED, Light.FALLING: _AMBER, Light.FLASH: "bold bright_white"}
_FANCY, _PLAIN = tuple("●·─│╭╮╰╯"), tuple("#.-|++++")


def board(game: Blocks, fancy: bool) -> Text:
    """Unless `fancy`, the drawing is ASCII."""
    on, off, across, side, *corners = _FANCY if fancy else _PLAIN
    lights, coming = game.lights(), game.next_piece
    preview = outline(coming.shape, coming.rotation) if coming else frozenset()
    figures = {"score": game.score, "rows": game.rows_cleared, "level": game.level, "best": game.best}
    beside = [Text.assemble(f"{say(f'blocks.{key}'):<8}", (str(n), "bold")) for key, n in figures.items()]
    beside.append(Text(say("blocks.next") if coming else ""))
    beside += [Text(" ".join(on if (x, y) in preview else " " for x in range(3)), _AMBER) for y in range(3)]
    rule = across * (2 * SIZE + 1)
    lines = [Text(corners[0] + rule + corners[1], _GREEN)]
    for y in range(SIZE):
        leds = [
            (f" {on}", _STYLES[lights[x, y]]) if (x, y) in lights else (f" {off}", _DIM) for x in range(SIZE)
        ]
        lines.append(Text.assemble((side, _GREEN), *leds, (f" {side}  ", _GREEN), beside[y]))
    lines.append(Text(corners[2] + rule + corners[3], _GREEN))
    ending = say("blocks.over" if game.phase is Phase.OVER else "blocks.finished")
    lines.append(Text(f"{ending}. {say('blocks.again')}" if game.ended else "", f"bold {_AMBER}"))
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def footer(reading: Reading, hub_info: Mapping[str, Any], has_keys: bool) -> Text:
    """The input in use, its controls, and where phones join."""
    seat, join = reading.seat(0), hub_info.get("join", {})
    if seat.kind is None:
        lines = [Text(say("input.waiting" if reading.connected else "input.no_hub"), _AMBER)]
    else:
        name = say.get(f"kind.{seat.kind}", printable(seat.kind, 32))
        status, style = ("connected", _GREEN) if seat.status == "live" else ("not_connected", _RED)
        lines = [Text.assemble(f"{name}: ", (say(f"input.{status}"), style))]
    if f"blocks.{seat.kind}" in say:
        lines.append(Text(say(f"blocks.{seat.kind}")))
    lines.append(Text(say("blocks.terminal_keys" if has_keys else "blocks.terminal_no_keys")))
    if join.get("url"):
        lines.append(Text(say("blocks.terminal_join", url=printable(join["url"], 200))))
    return Text("\n").join(lines)
