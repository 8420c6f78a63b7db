"""Reads the XML of the website, Overpass and JOSM.

osmium's reader does not serve here: it keeps what JOSM has deleted, and rejects Overpass's `out geom`.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.markup import elements
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements

_PARTS = {"node", "way", "relation", "remark", "changeset", "area"}
_UNNAMED = 1 << 60
"""Ids from here up stand for points that come with no id."""


def scan_xml(blocks: Iterable[bytes], into: Elements, kinds: str) -> None:
    """Offers the `kinds` asked for: any of n, w and r."""
    for element, line in elements(blocks, "OSM XML", _PARTS):
        if element.get("action") != "delete" and element.get("visible") != "false":
            try:
                _offer(element, into, kinds)
            except (KeyError, ValueError):
                raise ValueError(say("map_error.bad_value", line=line)) from None


def _offer(element: Element, into: Elements, kinds: str) -> None:
    tags = {tag.attrib["k"]: tag.get("v", "") for tag in element.findall("tag")} if len(element) else {}
    match element.tag:
        case "node" if "n" in kinds and "lat" in element.attrib:
            into.add_node(node := int(element.attrib["id"]), *_degrees(element))
            if tags:
                into.tag_node(node, tags)
        case "way":
            nodes = _nodes(element, into, kinds)
            if "w" in kinds:
                into.add_way(int(element.attrib["id"]), nodes, tags.items())
        case "relation" if tags.get("type") == "multipolygon":
            members = [(int(way.attrib["ref"]), way) for way in element if way.get("type") == "way"]
            for way, member in members:
                if (nodes := _nodes(member, into, kinds)) and "w" in kinds:
                    into.add_way(way, nodes, ())
            if "r" in kinds:
                roles = [(way, member.get("role", "")) for way, member in members]
                into.add_relation(int(element.attrib["id"]), roles, tags.items())
        case "relation" if tags.get("type") == "restriction" and "r" in kinds:
            parts = [part.attrib for part in element.findall("member")]
            into.add_restriction(
                [(m.get("type", "")[:1], int(m["ref"]), m.get("role", "")) for m in parts], tags
            )
        case "osm" if "n" in kinds:
            into.corners += [
                _degrees(box, end) for box in element.findall("bounds") for end in ("min", "max")
            ]
        case "remark" if "error" in (remark := element.text or ""):
            raise UserError(say("map_error.overpass", remark=printable(remark, 120)))


def _nodes(way: Element, into: Elements, kinds: str) -> list[int]:
    """Overpass may give a way's points inside it."""
    nodes = []
    for point in way.findall("nd"):
        node = int(point.get("ref", _UNNAMED))
        if "lat" in point.attrib:
            latitude, longitude = _degrees(point)
            if "ref" not in point.attrib:
                node += (round((latitude + 90) * 1e7) << 32) + round((longitude + 180) * 1e7)
            if "n" in kinds:
                into.add_node(node, latitude, longitude)
        nodes.append(node)
    return nodes


def _degrees(element: Element, prefix: str = "") -> Degrees:
    given = element.attrib
    latitude, longitude = parse_number(given[prefix + "lat"]), parse_number(given[prefix + "lon"])
    if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
        raise ValueError
    return latitude, longitude
