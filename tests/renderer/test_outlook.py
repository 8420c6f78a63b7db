"""Scenery that was chosen once gives the whole picture for as long as that choice holds."""

import math
import weakref

import numpy as np
import pytest

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking, rotation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.horizon import Horizon
from anywheel_renderer.graphics.occluders import Occluders
from anywheel_renderer.graphics.outlook import Outlook
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.world.maps.town.build import build
from tests.rigs.osm import OsmMap, square
from tests.rigs.viewer import Viewer

TUNNEL_Z = -5.2


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A ring of streets. One block stands north of it, and another over its tunnel in the south."""
    town = OsmMap()
    town.road((-80, 0), (80, 0), tunnel="yes", layer=-1, lanes=2)
    town.road((80, 0), (200, 0), (200, 150), (-200, 150), (-200, 0), (-80, 0), lanes=2)
    for y in (0, 200):
        town.area(*square(0, y, 20), building="apartments", building__levels=6)
    return build(town.job(tmp_path_factory.mktemp("town")))


def camera_at(eye, yaw, pitch=0.0, roll=0.0):
    toward = np.add(eye, (math.cos(yaw), math.sin(yaw), pitch))
    return Camera.centred(looking(list(eye), toward.tolist()) @ rotation("z", roll), 60, 16 / 9)


def hides(world, eye, yaw, spot):
    """A cube with sides of 2 m."""
    horizon = Horizon(Occluders(world), camera_at(eye, yaw), eye, [], 5000.0)
    return bool(horizon.hides(np.reshape(spot, (3, 1)), np.ones((3, 1)))[0])


@pytest.mark.parametrize(
    ("spot", "hidden"),
    [((0, 300, 1), True), ((0, 300, 120), False), ((120, 300, 1), False), ((0, 170, 1), False)],
    ids=["behind", "above", "beside", "before"],
)
def test_a_wall_hides_only_what_is_behind_it_and_lower(town, spot, hidden):
    assert hides(town, (0, 150, 1.5), math.pi / 2, spot) == hidden


def test_a_building_does_not_hide_the_tunnel_under_it(town):
    assert not hides(town, (-70, 0, TUNNEL_Z + 1.2), 0.0, (70, 0, TUNNEL_Z + 1))


@pytest.mark.parametrize("name", [pytest.param("valley", marks=pytest.mark.long), "town"])
def test_what_is_left_out_changes_no_pixel(name, request, gpu, monkeypatch):
    world, random = request.getfixturevalue(name), np.random.default_rng(1)
    viewer = Viewer(gpu, Drive(world).state(), (192, 108))
    landscape, triangles = viewer.picture.landscape, [0, 0]
    for along_m in np.linspace(0, world.route.length, 24, endpoint=False):
        x, y, z = world.route.to_world(along_m)
        eye, yaw = np.array([x, y, z + 2]), random.uniform(0, math.tau)
        detail = random.choice([1.0, 0.45])
        culled, whole = landscape.sight(detail), landscape.sight(detail)
        outlook = culled.look(camera_at(eye, yaw))
        with monkeypatch.context() as patch:
            patch.setattr(Outlook, "among", lambda _, boxes: np.arange(boxes.centres.shape[1]))
            whole.look(camera_at(eye, yaw))
        moves = random.uniform((0, -1, -0.5), (7, 1, 1), (200, 3)) @ rotation("z", yaw)[:3, :3].T
        later = (
            camera_at(eye + move, *random.uniform(-0.14, 0.14, 3) + np.array([yaw, 0, 0])) for move in moves
        )
        camera, pictures = next(filter(outlook.holds_for, later)), []
        for number, sight in enumerate((culled, whole)):
            gpu.triangles = 0
            pictures.append(viewer.through(camera, sight=sight))
            triangles[number] += gpu.triangles
        assert np.array_equal(*pictures)
    assert triangles[0] < 0.6 * triangles[1]


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_viewpoint_that_is_dropped_is_freed(gpu, town, quality):
    viewer, camera = (
        Viewer(Gpu(gpu.context, QUALITIES[quality]), Drive(town).state()),
        camera_at((0, 150, 2), 0),
    )
    sight = viewer.picture.landscape.sight()
    sight.look(camera)
    viewer.picture.cast_shadows(camera, sight)
    viewer.through(camera, sight=sight)
    alive = weakref.ref(sight)
    del sight
    assert alive() is None


def test_a_view_chooses_again_only_after_a_few_metres_or_a_turn(gpu, town):
    sight = Viewer(gpu, Drive(town).state()).picture.landscape.sight()
    first = sight.look(camera_at((0, 150, 2), 0.0))
    assert sight.look(camera_at((6, 150.5, 2), 0.1)) is first
    for eye, yaw, roll in [
        ((8, 150, 2), 0, 0),
        ((0, 152, 2), 0, 0),
        ((0, 150, 2), 0.2, 0),
        ((0, 150, 2), 0, 0.2),
    ]:
        assert not first.holds_for(camera_at(eye, yaw, roll=roll))
