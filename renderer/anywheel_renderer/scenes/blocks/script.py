"""Reads the line given to `--pieces`."""

import re

from anywheel_protocol import UserError
from anywheel_protocol.text import printable
from anywheel_renderer.scenes.blocks.pieces import DRAWINGS, ROTATIONS, SIZE, Piece

_FIELDS = (("shape", len(DRAWINGS)), ("rotation", ROTATIONS), ("column", SIZE))
_ENTRY = re.compile(r"<[^<>]*>?|[^<\s,;][^<]*")
_FORM = 'Write each piece as <shape,rotation,column>, and quote the line, as in --pieces "<3,2,5><1,1,1>".'


def parse_pieces(line: str) -> tuple[Piece, ...]:
    # cmd.exe passes single quotes on, and a line that was read from a file may start with a BOM.
    entries = _ENTRY.findall(line.strip("\ufeff' \t\r\n"))
    if not entries:
        raise UserError(f"--pieces has no pieces. {_FORM}")
    return tuple(_piece(number, entry.strip()) for number, entry in enumerate(entries, 1))


def _piece(number: int, entry: str) -> Piece:
    where = f"--pieces: piece {number}, {printable(entry, 40)},"
    texts = [text.strip() for text in entry[1:-1].split(",")]
    if entry[:1] + entry[-1:] != "<>" or len(texts) != len(_FIELDS):
        raise UserError(f"{where} is not three numbers between < and >. {_FORM}")
    for text, (field, highest) in zip(texts, _FIELDS, strict=True):
        if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= highest):
            value = f"{field} {printable(text, 20)}" if text else f"no {field}"
            raise UserError(f"{where} has {value}, but the {field} must be a number from 1 to {highest}.")
    shape, rotation, column = map(int, texts)
    return Piece(shape, rotation, min(column - 1, SIZE - Piece(shape, rotation).width))
