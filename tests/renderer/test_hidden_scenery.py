"""What is left undrawn, because something hides it, leaves no hole in the picture."""

import math

import numpy as np
import pytest
import shapely

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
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
