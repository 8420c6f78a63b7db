"""Reads the line given to `--pieces`."""

import re

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.blocks.pieces import DRAWINGS, ROTATIONS, SIZE, Piece

_FIELDS = (("shape", len(DRAWINGS)), ("rotation", ROTATIONS), ("column", SIZE))
_ENTRY = re.compile(r"<[^<>]*>?|[^<\s,;][^<]*")


def parse_pieces(line: str) -> tuple[Piece, ...]:
    # cmd.exe passes single quotes on, and a line that was read from a file may start with a BOM.
    entries = _ENTRY.findall(line.strip("\ufeff' \t\r\n"))
    if not entries:
        raise UserError(say("pieces.none", form=say("pieces.form")))
    return tuple(_piece(number, entry.strip()) for number, entry in enumerate(entries, 1))


def _piece(number: int, entry: str) -> Piece:
    where = say("pieces.where", number=number, entry=printable(entry, 40))
    texts = [text.strip() for text in entry[1:-1].split(",")]
    if entry[:1] + entry[-1:] != "<>" or len(texts) != len(_FIELDS):
        raise UserError(say("pieces.not_three", where=where, form=say("pieces.form")))
    for text, (key, highest) in zip(texts, _FIELDS, strict=True):
        field = say(f"pieces.{key}")
        if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= highest):
            value = f"{field} {printable(text, 20)}" if text else say("pieces.empty", field=field)
            raise UserError(
                say("pieces.out_of_range", where=where, value=value, field=field, highest=highest)
            )
    shape, rotation, column = map(int, texts)
    return Piece(shape, rotation, min(column - 1, SIZE - Piece(shape, rotation).width))
