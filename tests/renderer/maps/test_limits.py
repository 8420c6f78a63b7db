"""Each limit on a map refuses it, and is named. `python -m checks.limits` measures the time and memory."""

import pytest

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.importing import import_map
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.maps.track.gpx_file import parse_gpx
from tests.rigs.osm import OsmMap
from tests.rigs.oversized import OVERSIZED

SIZES = {"nested.gpx": 1000, "attribute.osm": 10_001, "way.osm.gz": 700_000, "way.osm.pbf": 1_100_000}


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_map_that_is_past_a_limit_is_refused_with_that_limit(tmp_path, name):
    write, message = OVERSIZED[name]
    write(tmp_path / name, SIZES.get(name, 2**25))
    with pytest.raises(UserError, match=f"{name}.*({message})"):
        import_map(Job(tmp_path / name))


def test_an_entity_is_refused_before_it_can_grow(tmp_path):
    (tmp_path / "map.osm").write_text('<!DOCTYPE osm [<!ENTITY a "b">]><osm>&a;</osm>')
    with pytest.raises(UserError, match="entity"):
        read_town(Job(tmp_path / "map.osm"))


def test_what_real_files_hold_is_within_the_limits(tmp_path):
    town = OsmMap()
    town.road(*[(east / 2, 0) for east in range(2000)], name="x" * 255)
    assert len(read_town(town.job(tmp_path)).ways[0].nodes) == 2000
    photograph = "<extensions><a><b><c>" + "QUJD" * 2**19 + "</c></b></a></extensions>"
    points = f'<rtept lat="1" lon="2">{photograph}</rtept><rtept lat="1.01" lon="2"/>'
    assert len(parse_gpx(f"<gpx><rte>{points}</rte></gpx>".encode()).pieces[0].points) == 2
