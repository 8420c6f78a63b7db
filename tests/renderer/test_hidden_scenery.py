"""What is left undrawn, because something hides it, leaves no hole, and no short cut shows in the picture."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics import scenery
from anywheel_renderer.graphics.even_shade import EvenShade
from anywheel_renderer.graphics.target import Target
from tests.rigs.viewer import Viewer

BACKGROUND = (15, 23, 36)


@pytest.fixture(scope="module")
def viewer(gpu, valley):
    return Viewer(gpu, Drive(valley, mode="free-drive").state())


def test_paving_covers_the_land_that_is_left_out(valley):
    paving = valley.layers["paving"]
    level = paving.positions[paving.normals[:, 0, 2] > 0.9]
    paved = shapely.union_all(shapely.polygons(level[..., :2])).buffer(0.005)
    assert valley.paved_over
    assert all(paved.contains(shapely.box(*rectangle)) for rectangle in valley.paved_over)


@pytest.mark.parametrize("height_m", [2, 40, 600])
def test_land_and_sky_fill_the_picture_all_round_the_lap(viewer, valley, height_m):
    for turn, along_m in enumerate(np.linspace(0, valley.route.length, 8, endpoint=False)):
        x, y, z = valley.route.to_world(along_m)
        eye, toward = (x, y, z + height_m), (x + math.cos(turn), y + math.sin(turn), z + height_m - 0.2)
        picture = viewer.through(Camera.centred(looking(eye, toward), 60, 16 / 9))
        assert (picture == BACKGROUND).all(axis=2).sum() < 5


@pytest.mark.parametrize("away_m", [500, 1300])
def test_land_stands_in_for_a_city_whose_paving_is_too_far_to_draw(viewer, valley, away_m):
    x, y = np.reshape(valley.paved_over[0], (2, 2)).mean(axis=0)
    picture = viewer.through(Camera.centred(looking((x + away_m, y, 900), (x, y, 0)), 30, 16 / 9))
    assert (picture == BACKGROUND).all(axis=2).sum() < 5


def test_shade_is_even_in_the_sun_and_in_a_shadow_but_not_across_its_edge():
    shade = np.full((64, 64), 255, np.uint8)
    shade[:, :31], shade[:, 31:33] = 0, (80, 175)
    west, east = np.array([(-28, -10), (10, 28), (-10, 10)]).T
    assert EvenShade(shade, 64.0).over(west, west * 0 - 20, east, east * 0 + 20).tolist() == [
        True,
        True,
        False,
    ]


def test_reading_even_shade_at_a_corner_gives_the_same_picture(viewer, gpu, valley, monkeypatch):
    monkeypatch.setattr(scenery, "EvenShade", lambda *_: None)
    by_pixel = Viewer(gpu, viewer.picture.state)
    for along_m in np.linspace(0, valley.route.length, 6, endpoint=False):
        eye, toward = (np.add(valley.route.to_world(along_m + ahead_m), (0, 0, 3)) for ahead_m in (0, 20))
        camera = Camera.centred(looking(eye.tolist(), toward.tolist()), 60, 16 / 9)
        differences = np.abs(viewer.through(camera).astype(int) - by_pixel.through(camera)).max(axis=2)
        assert (differences > 12).mean() < 0.002


def test_the_near_shade_gives_the_same_picture_wherever_its_square_lies(gpu, valley, monkeypatch):
    """A chequered shade, seen from above, would show any texel that is out of place."""
    rows, columns = np.indices(valley.shade.shape, np.uint16) // 3
    state = Drive(replace(valley, shade=((rows + 2 * columns) % 5 * 60).astype(np.uint8))).state()
    near = Viewer(gpu, state)
    monkeypatch.setattr(scenery, "is_llvmpipe", lambda _: False)
    filtered = Viewer(gpu, state)
    edge_m = valley.side_m / 2 - 30
    spots = [valley.route.to_world(along_m)[:2] for along_m in range(0, 4000, 1000)]
    for x, y in [*spots, (edge_m, edge_m), (-edge_m, -edge_m)]:
        z = float(valley.levels[0].height(np.array(x), np.array(y)))
        camera = Camera.centred(looking((x, y, z + 18), (x + 1, y, z)), 60, 16 / 9)
        differences = np.abs(near.through(camera).astype(int) - filtered.through(camera)).max(axis=2)
        assert (differences > 4).mean() < 0.01


def test_a_target_that_will_be_covered_is_cleared_at_first_and_can_still_be_drawn_on(gpu):
    target = Target(gpu, (4, 4))
    target.begin(covered=True)
    assert tuple(target.resolved.read()[:3]) == BACKGROUND
    target.begin(covered=True)
    target.framebuffer.clear(1.0, 0.0, 0.0, depth=0.5)
    assert tuple(target.resolved.read()[:3]) == (255, 0, 0)
    target.begin(covered=True)
    depths = target.framebuffer.read(components=1, attachment=-1, dtype="f4")
    assert np.frombuffer(depths, "f4").tolist() == [1.0] * 16
