"""OpenStreetMap XML, through to the town's streets and the autopilot's tour."""

from pathlib import Path

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.raceway import find_raceway
from anywheel_renderer.world.maps.town.reading import read_town
from checks.fuzz.hub_state import check_text
from checks.fuzz.mutation import Dice, in_parts, in_text
from checks.fuzz.track import check_road
from tests.rigs.osm import OsmMap, square

WATCHED = ("anywheel_renderer.world.maps.town", "anywheel_renderer.world.maps.markup")
WORDS = (
    *(
        "highway",
        "residential",
        "motorway",
        "service",
        "footway",
        "crossing",
        "junction",
        "roundabout",
        "name",
    ),
    *("oneway", "lanes", "lanes:forward", "width", "maxspeed", "bridge", "tunnel", "layer", "area", "access"),
    *("building", "building:levels", "building:colour", "height", "min_height", "roof:shape", "natural"),
    *(
        "water",
        "coastline",
        "waterway",
        "river",
        "tree",
        "tree_row",
        "outer",
        "inner",
        "yes",
        "no",
        "-1",
        "0",
    ),
    *("1", "2", "5", "99", "30 mph", "12'6", "#fff", "rgb(999,0,0)", "hsl(1e9,0%,0%)", "90", "-180", "nan"),
)

_WAYS = (
    {"highway": "residential"},
    {"highway": "primary", "oneway": "yes"},
    {"highway": "tertiary", "junction": "roundabout"},
    {"highway": "service", "bridge": "yes", "layer": 1},
    {"highway": "motorway", "tunnel": "yes", "layer": -1},
    {"highway": "raceway"},
    {"highway": "raceway", "oneway": "yes"},
    {"highway": "secondary", "lanes": 3, "lanes__both_ways": 1, "maxspeed": "GB:zone20"},
    {"building": "yes"},
    {"natural": "coastline"},
    {"waterway": "river"},
)


def seeds(folder: Path) -> list[bytes]:
    block, levels, shore = OsmMap(), OsmMap(), OsmMap((-80, -80, 80, 80))
    block.area(*square(0, 0, 40), highway="residential", name="Ring", lanes=2, maxspeed="30 mph")
    block.road((40, 40), (90, 50), oneway="yes", width=5)
    block.area(*square(0, 0, 10), building="school", building__levels=3, building__colour="red")
    levels.road((-200, 0), (-20, 0))
    levels.road((-20, 0), (20, 0), bridge="yes", layer=1)
    levels.road((20, 0), (160, 0), (160, 160), (0, 160), (0, 20))
    levels.road((0, 20), (0, -30), tunnel="yes", layer=-1)
    levels.road((0, -30), (0, -160), (-200, -160), (-200, 0))
    shore.road((-60, 0), (0, 5), (60, 0))
    shore.way((-90, -40), (0, -30), (90, -40), natural="coastline")
    shore.multipolygon([shore.area(*square(0, 40, 20))], [shore.area(*square(0, 40, 5))], natural="water")
    shore.node((30, 20), natural="tree")
    return [_lines(town) for town in (block, levels, shore)]


def mutate(data: bytes, dice: Dice) -> bytes:
    return _scribble(dice) if dice.random() < 0.25 else in_parts(data, dice, in_text, b"\n")


def _scribble(dice: Dice) -> bytes:
    """On a grid, where ways share nodes, double back and lie on each other."""
    town, step_m = OsmMap(), dice.choice((0.2, 3, 12, 40))
    for _ in range(dice.randint(1, 7)):
        points = [(step_m * dice.randrange(4), step_m * dice.randrange(4)) for _ in range(dice.randint(1, 5))]
        town.way(*points, *points[: dice.randrange(2)], **dice.choice(_WAYS))
    return _lines(town)


def _lines(town: OsmMap) -> bytes:
    return town.xml().replace("><", ">\n<").encode()


def run(data: bytes, folder: Path) -> None:
    job = Job(folder / "input.osm")
    job.path.write_bytes(data)
    try:
        town_map = read_town(job)
        if raceway := find_raceway(town_map.raceways):
            check_text(raceway.name)
        if not town_map.ways:
            return
        network, tour = plan_network(job, town_map)
    except UserError as error:
        check_text(str(error))
        return
    assert all(each.shape.is_valid for each in (*town_map.buildings, *town_map.patches))
    for road in (tour, *network.roads):
        check_road(road)
        check_text(road.name)
