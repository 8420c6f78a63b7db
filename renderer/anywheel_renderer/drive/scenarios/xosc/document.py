"""Loads a file, with its parameters, expressions and catalogue entries filled in."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.drive.scenarios.xosc.expressions import evaluate
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.markup import LINE, elements
from anywheel_renderer.world.maps.unpacking import blocks_of, explained

MAX_ELEMENTS, MAX_DEPTH, MAX_CATALOGUES = 100_000, 60, 100
HAZARDS = "hazards"
_DROPPED = ("ParameterDeclarations", "FileHeader", "Properties")
_UNUSED = "Condition", "name"  # some files make it by joining text, which the standard's expressions cannot


def load(path: Path) -> Node:
    def node(element: Element) -> Node:
        line = int(element.attrib.pop(LINE))
        return Node(element.tag, element.attrib, printable(path.name), line, [node(it) for it in element])

    with explained(path):
        ((root, _),) = elements(blocks_of(path), "OpenSCENARIO", (), verbatim=True)
    return node(root)


class Document:
    def __init__(self, path: Path, options: Mapping[str, object]) -> None:
        """`options` replace the values of the file's own parameters."""
        self._folder, self._raw, self._count = path.parent, load(path), 0
        if self._raw.tag != "OpenSCENARIO" or not self._raw.find("Storyboard"):
            raise self._raw.fault("no_storyboard")
        declared = [
            it.text("name").lstrip("$")
            for it in self._raw.all("ParameterDeclarations", "ParameterDeclaration")
        ]
        names = {name.lower(): name for name in declared}
        if unknown := next((key for key in options if key.lower() not in (*names, "seed", HAZARDS)), None):
            raise UserError(
                say("xosc.no_option", name=printable(unknown), known=printable(", ".join(declared), 500))
            )
        given = {names[key.lower()]: str(value) for key, value in options.items() if key.lower() in names}
        own = [str(it) for key, it in options.items() if key.lower() == HAZARDS and HAZARDS not in names]
        self.hazards = [name.strip() for name in own[0].split(",") if name.strip()] if own else None
        """The events to measure, if they were chosen."""
        self.parameters = _declared(self._raw, {}, given)
        self.root = self._filled(self._raw, {}, 0, given)

    def beside(self, node: Node, name: str) -> Path:
        """A path in the file, which may have been written on Windows."""
        return self._folder / _value(node, name, self.parameters).strip().replace("\\", "/")

    @cached_property
    def catalogue_files(self) -> tuple[Path, ...]:
        kinds = (kind for locations in self._raw.all("CatalogLocations") for kind in locations.children)
        folders = {self.beside(kind.need("Directory"), "path") for kind in kinds}
        files = sorted(file for folder in folders for file in folder.glob("*.[xX][oO][sS][cC]"))
        if len(files) > MAX_CATALOGUES:
            raise self._raw.need("CatalogLocations").fault("too_many_catalogues", limit=MAX_CATALOGUES)
        return (*files,)

    @cached_property
    def _catalogues(self) -> dict[tuple[str, str], Node]:
        return {
            (name, entry.text("name", "")): entry
            for file in self.catalogue_files
            for catalogue in load(file).all("Catalog")
            for name in (file.stem, catalogue.text("name", ""))
            for entry in catalogue.children
        }

    def _filled(self, node: Node, outer: Mapping[str, str], depth: int, given: Mapping[str, str]) -> Node:
        self._count += 1
        if self._count > MAX_ELEMENTS or depth > MAX_DEPTH:
            raise node.fault("too_large", elements=MAX_ELEMENTS, depth=MAX_DEPTH)
        known = _declared(node, outer, given) if node.find("ParameterDeclarations") else outer
        if node.tag == "CatalogReference":
            catalogue, name = (_value(node, key, known) for key in ("catalogName", "entryName"))
            if (catalogue, name) not in self._catalogues:
                raise node.fault("no_entry", catalogue=catalogue, name=name)
            assignments = node.all("ParameterAssignments", "ParameterAssignment")
            assigned = {it.text("parameterRef").lstrip("$"): _value(it, "value", known) for it in assignments}
            return self._filled(self._catalogues[catalogue, name], known, depth + 1, assigned)
        children = [self._filled(it, known, depth + 1, {}) for it in node.children if it.tag not in _DROPPED]
        attributes = {
            name: _value(node, name, known) for name in node.attributes if (node.tag, name) != _UNUSED
        }
        return Node(node.tag, attributes, node.file, node.line, children)


def _declared(node: Node, outer: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    known = dict(outer)
    for it in node.all("ParameterDeclarations", "ParameterDeclaration"):
        name = it.text("name").lstrip("$")
        known[name] = given[name] if name in given else _value(it, "value", known)
    return known


def _value(node: Node, name: str, known: Mapping[str, str]) -> str:
    text = node.text(name)
    try:
        if text.startswith("${") and text.endswith("}"):
            return evaluate(text[2:-1], known)
        return known[text[1:]] if text.startswith("$") else text
    except KeyError as error:
        raise node.fault("no_parameter", name=error.args[0]) from None
    except ValueError:
        raise node.fault("bad_expression", text=text) from None
