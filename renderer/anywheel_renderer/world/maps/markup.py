"""Streams the XML of any kind of map as ElementTree elements, within limits."""

import html
import re
from collections.abc import Collection, Iterable, Iterator
from xml.etree.ElementTree import Element
from xml.parsers import expat

from anywheel_plumbing.decoding import WESTERN, decode
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

MAX_DEPTH = 32
MAX_ATTRIBUTE = 10_000
MAX_CHILDREN = 250_000
"""In one element, at all depths. Overpass can put all of a country's border in one."""
MAX_GAP_MB = 8
"""From one tag to the next. A GPX file may hold a photograph there."""
LINE = " line"

_PIECE = 2**18
_DECLARED = re.compile(
    rb"encoding=[\"']((?!iso-8859-1\b)(?:iso|windows|cp|koi|shift|euc|gb|big)[\w-]*)", re.I
)
_SLIPS = re.compile(
    r"<\?xml [^>\n]*>|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,30};)?|[\x01-\x08\x0b-\x1f]", re.DOTALL
)


def elements(
    blocks: Iterable[bytes], kind: str, names: Collection[str], *, verbatim: bool = False
) -> Iterator[tuple[Element, int]]:
    """Each element with one of `names`, as it ends, and then the root; with their lines.

    Tags are in lower case, with no prefix. An element that has been given is not among its parent's children.
    If `verbatim`, tags keep their capitals, and each element has its line as the attribute `LINE`.
    """
    reader, code_pages, rest = _Reader(kind, names, verbatim), None, ""
    for block in blocks:
        code_pages = code_pages or [name.decode() for name in _DECLARED.findall(block[:200])] or WESTERN
        if (text := decode(block, code_pages)) is None:
            raise reader.fault(say("map_error.not_text"))
        for start in range(0, len(text), _PIECE):
            piece = rest + text[start : start + _PIECE]
            end = piece.rfind(">") + 1 or len(piece)  # so that no entity is cut in two
            yield from reader.feed(piece[:end])
            rest = piece[end:]
    yield from reader.feed(rest, last=True)


def _mended(slip: re.Match[str]) -> str:
    """Exporters write a bare &, HTML's entities, control characters and a declaration that is not first."""
    if slip[0].startswith("<"):
        return "" if slip[0].startswith("<?") else slip[0]
    return re.sub(r"[\0-\x1f]", " ", html.escape(html.unescape(slip[0])))


class _Reader:
    def __init__(self, kind: str, names: Collection[str], verbatim: bool) -> None:
        self._kind, self._names, self._verbatim = kind, names, verbatim
        self._open: list[tuple[Element, int]] = []
        """Each with the count of children that were held when it began."""
        self._ended: list[tuple[Element, int]] = []
        self._held = self._gap = 0
        self._text: list[str] = []
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.EntityDeclHandler = self._refuse_entity

    def fault(self, cause: str, cure: str = "") -> UserError:
        return UserError(
            say(
                "map_error.on_line",
                line=self._expat.CurrentLineNumber,
                cause=cause,
                cure=cure or say("map_error.again"),
            )
        )

    def feed(self, text: str, last: bool = False) -> list[tuple[Element, int]]:
        self._gap += len(text)
        if self._gap > MAX_GAP_MB * 2**20:
            raise self.fault(say("map_error.gap", limit=MAX_GAP_MB))
        try:
            self._expat.Parse(_SLIPS.sub(_mended, text), last)
        except expat.ExpatError as error:
            raise self._explained(expat.ErrorString(error.code), text, last) from None
        ended, self._ended = self._ended, []
        return ended

    def _explained(self, reason: str, text: str, last: bool) -> UserError:
        if not self._open and not text.lstrip().startswith("<"):
            return UserError(say("map_error.wrong_kind", line=self._expat.ErrorLineNumber, kind=self._kind))
        if last:
            return self.fault(say("map_error.cut_short", reason=reason))
        return self.fault(say("map_error.bad_xml", reason=reason), say("map_error.correct_it"))

    def _refuse_entity(self, *_: object) -> None:
        raise self.fault(say("map_error.entity"))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise self.fault(say("map_error.depth", limit=MAX_DEPTH))
        if self._held >= MAX_CHILDREN:
            raise self.fault(say("map_error.children", limit=MAX_CHILDREN))
        for value in attributes.values():
            if len(value) > MAX_ATTRIBUTE:
                raise self.fault(say("map_error.attribute", limit=MAX_ATTRIBUTE))
        tag = tag.rpartition(":")[2]
        if self._verbatim:
            attributes[LINE] = str(self._expat.CurrentLineNumber)
        self._open.append((Element(tag if self._verbatim else tag.lower(), attributes), self._held))
        self._held += 1
        self._gap = 0
        self._text.clear()

    def _end(self, _: str) -> None:
        element, held = self._open.pop()
        element.text = "".join(self._text).strip()
        self._text.clear()
        if element.tag in self._names or not self._open:
            self._ended.append((element, self._expat.CurrentLineNumber))
            self._held = held
        else:
            self._open[-1][0].append(element)
