"""Reads an OpenDRIVE file into its description, within limits."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.markup import elements
from anywheel_renderer.world.maps.opendrive.attributes import label, number, word
from anywheel_renderer.world.maps.opendrive.description import (
    Cubics,
    FileLane,
    FileRoad,
    LaneLink,
    Mark,
    OpenDrive,
    RoadLink,
    Section,
)
from anywheel_renderer.world.maps.opendrive.plan_view import reference_line
from anywheel_renderer.world.maps.opendrive.roadside import read_signs, read_things, speed_kmh
from anywheel_renderer.world.maps.unpacking import blocks_of, explained

MAX_ROAD_KM, MAX_SECTIONS, MAX_LANES = 150, 10_000, 40
_SKIPPED = (
    *(f"lateralprofile/{tag}" for tag in ("shape", "crossfall", "crosssectionsurface")),
    *(f"lanes/lanesection/*/lane/{tag}" for tag in ("material", "access")),
    *("surface/crg", "objects/tunnel", "railroad/switch"),
)
_USUAL_PERIOD_M = 8.0


def read_opendrive(path: Path) -> OpenDrive:
    with explained(path):
        return parse_opendrive(blocks_of(path))


def parse_opendrive(blocks: Iterable[bytes]) -> OpenDrive:
    file, length_m, sections = OpenDrive(), 0.0, 0
    for element, line in elements(blocks, "OpenDRIVE", ("road", "junction", "station")):
        try:
            if element.tag == "road":
                length_m += sum(number(piece, "length") for piece in _pieces(element))
                sections += len(element.findall("lanes/lanesection"))
                if length_m > MAX_ROAD_KM * 1000 or sections > MAX_SECTIONS:
                    raise UserError(say("opendrive.too_much", km=MAX_ROAD_KM, sections=MAX_SECTIONS))
                _add_road(file, element)
            elif element.tag == "junction":
                _add_junction(file, element)
            elif element.tag == "station":
                file.skipped["station"] += 1
            else:
                file.skipped["controller"] += len(element.findall("controller"))
        except UserError as error:
            where = {"tag": element.tag, "id": label(element, "id"), "line": line}
            raise UserError(say("opendrive.within", error=error, **where)) from None
    return file


def _pieces(road: Element) -> list[Element]:
    return [piece for piece in road.iterfind("planview/geometry") if number(piece, "length") > 1e-6]


def _add_road(file: OpenDrive, element: Element) -> None:
    if label(element, "id") in file.roads:
        raise UserError(say("opendrive.same_id"))
    if not _pieces(element) or element.find("lanes/lanesection") is None:
        file.skipped["road"] += 1
        return
    reference = reference_line(_pieces(element))
    if reference[-1, 0] - reference[0, 0] > sum(number(piece, "length") for piece in _pieces(element)) + 1:
        raise UserError(say("opendrive.gap"))
    junction = label(element, "junction")
    road = FileRoad(
        label(element, "id"),
        label(element, "name"),
        "" if junction == "-1" else junction,
        word(element, "rule") == "lht",
        reference,
        _cubics(element.findall("elevationprofile/elevation")),
        _cubics(element.findall("lateralprofile/superelevation")),
        _cubics(element.findall("lanes/laneoffset")),
        _sections(element, reference[0, 0], reference[-1, 0]),
        sorted((_kind(kind) for kind in element.iterfind("type")), key=lambda kind: kind[0]),
        (_link(element.find("link/predecessor")), _link(element.find("link/successor"))),
        list(read_signs(element, file.skipped)),
        list(read_things(element, file.skipped)),
    )
    for path in _SKIPPED:
        file.skipped[path.rpartition("/")[2]] += len(element.findall(path))
    if road.sections:
        file.roads[road.id] = road


def _kind(element: Element) -> tuple[float, str, float | None]:
    speed = element.find("speed")
    return (
        number(element, "s", 0.0),
        word(element, "type"),
        None if speed is None else speed_kmh(speed, "max", "m/s"),
    )


def _link(element: Element | None) -> RoadLink | None:
    if element is None or word(element, "elementType") == "junction":
        return None
    return RoadLink(label(element, "elementId"), word(element, "contactPoint") == "end")


def _cubics(records: list[Element], start: float | None = None, terms: Sequence[str] = "abcd") -> Cubics:
    """Within a section, `start` is the s from which its records count."""
    rows = np.zeros((len(records), 5))
    for row, record in zip(rows, records, strict=True):
        row[0] = number(record, "s", 0.0) if start is None else start + number(record, "sOffset", 0.0)
        row[1 : 1 + len(terms)] = [number(record, term, 0.0) for term in terms]
    return Cubics(rows[np.argsort(rows[:, 0], kind="stable")])


def _sections(road: Element, first: float, last: float) -> list[Section]:
    found = sorted(road.iterfind("lanes/lanesection"), key=lambda section: number(section, "s", 0.0))
    starts = [number(section, "s", 0.0) for section in found]
    sections: list[Section] = []
    for element, start, end in zip(found, starts, [*starts[1:], last], strict=True):
        lanes = {round(number(lane, "id")): _lane(lane, start) for lane in element.iterfind("*/lane")}
        if sections and word(element, "singleSide") == "true":
            sides = {np.sign(k) for k in lanes}
            lanes |= {k: lane for k, lane in sections[-1].lanes.items() if np.sign(k) not in sides}
        if len(lanes) > MAX_LANES:
            raise UserError(say("opendrive.too_many_lanes", limit=MAX_LANES))
        if min(end, last) - max(start, first) > 1e-3 and lanes.keys() - {0}:
            sections.append(Section(max(start, first), min(end, last), lanes))
    return sections


def _lane(element: Element, start: float) -> FileLane:
    speeds = [
        (start + number(it, "sOffset", 0.0), speed_kmh(it, "max", "m/s")) for it in element.iterfind("speed")
    ]
    return FileLane(
        word(element, "type"),
        _cubics(element.findall("width"), start),
        _cubics(element.findall("border"), start),
        _cubics(element.findall("height"), start, ["inner"]),
        _cubics(element.findall("height"), start, ["outer"]),
        word(element, "level") in ("true", "1"),
        sorted(_mark(mark, start) for mark in element.iterfind("roadmark")),
        sorted((s, kmh) for s, kmh in speeds if kmh),
        [round(number(link, "id")) for link in element.iterfind("link/predecessor")],
        [round(number(link, "id")) for link in element.iterfind("link/successor")],
    )


def _mark(element: Element, start: float) -> Mark:
    kind = word(element, "type").replace("botts dots", "broken")
    dashes = [line for line in element.iterfind("type/line") if number(line, "space", 0.0) > 0]
    period_m = number(dashes[0], "length", 0.0) + number(dashes[0], "space") if dashes else _USUAL_PERIOD_M
    width_m = number(element, "width", 0.0) or (0.25 if word(element, "weight") == "bold" else 0.13)
    return Mark(
        start + number(element, "sOffset", 0.0),
        tuple(line for line in kind.split() if line in ("solid", "broken"))[:2],
        word(element, "color"),
        min(max(width_m, 0.05), 0.6),
        max(period_m, 1.0),
    )


def _add_junction(file: OpenDrive, element: Element) -> None:
    for connection in element.iterfind("connection"):
        roads = (
            label(connection, "incomingRoad"),
            label(connection, "connectingRoad") or label(connection, "linkedRoad"),
        )
        file.lane_links += [
            LaneLink(roads[0], round(number(link, "from")), roads[1], round(number(link, "to")))
            for link in connection.iterfind("lanelink")
        ]
    file.priorities |= {(label(rule, "high"), label(rule, "low")) for rule in element.iterfind("priority")}
