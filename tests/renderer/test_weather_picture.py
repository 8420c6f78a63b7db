"""Night, fog, rain and tunnels, measured in the pixels."""

from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.traffic.state import VEHICLE, Moving, TrafficState
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.geometry.transforms import looking, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.lamp_maps import Tunnels, find_lamps
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.xr.headset import Headset
from anywheel_renderer.world.maps.town.build import build
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.weather import CLEAR_DAY, Weather
from tests.rigs.osm import OsmMap, square
from tests.rigs.viewer import Viewer

NIGHT = Weather(darkness=1.0)
ALOFT_M = 600
ON_THE_STREET, IN_THE_TUNNEL = Pose(-100, 148, 0, 0), Pose(-10, -1.7, -5.2, 0)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A ring with a tunnel in the south and houses in the north. A wide black wall hangs in the sky."""
    town = OsmMap()
    town.road((-80, 0), (80, 0), tunnel="yes", layer=-1, lanes=2)
    town.road((80, 0), (200, 0), (200, 150), (-200, 150), (-200, 0), (-80, 0), lanes=2)
    for x in (40, 70, 100):
        town.area(*square(x, 170, 12), building="apartments", building__levels=6)
    world = build(town.job(tmp_path_factory.mktemp("town")))
    wall = box((2, 400, 20), "#000000", (1, 0, ALOFT_M))
    return replace(world, layers=world.layers | {"solids": world.layers["solids"] + wall})


@pytest.fixture(scope="module", params=["low", "medium"])
def rich_or_plain(gpu, request):
    return Gpu(gpu.context, replace(QUALITIES[request.param], samples=0), check_gl=True)


@pytest.fixture(scope="module")
def viewer(rich_or_plain, town):
    return Viewer(rich_or_plain, parked(town, ON_THE_STREET, NIGHT), (64, 64))


def parked(world, pose, weather):
    drive = Drive(world=world)
    drive.seated[0].place(pose)
    drive.weather = weather
    return drive.state()


def luminance(pixels):
    """As a screen shows it, by the sRGB standard. The median leaves raindrops out."""
    codes = np.asarray(pixels) / 255
    linear = np.where(codes <= 0.04045, codes / 12.92, ((codes + 0.055) / 1.055) ** 2.4)
    return float(np.median(linear @ (0.2126, 0.7152, 0.0722)))


def seen(viewer, eye, spot, items=()):
    """The luminance of a small patch."""
    return luminance(viewer.through(Camera.centred(looking(eye, spot), 1, 1), items))


def road_at(viewer, x, y, z=0.0):
    return seen(viewer, (x - 0.5, y, z + 2.5), (x, y, z))


@pytest.mark.parametrize("rain", [0, 1])
@pytest.mark.parametrize("visibility_m", [20, 120, 800])
def test_a_black_wall_keeps_five_percent_of_its_contrast_at_the_visibility(viewer, visibility_m, rain):
    viewer.show(weather=Weather(0, rain, visibility_m))

    def contrast(metres):
        wall = seen(viewer, (-metres, 0, ALOFT_M), (0, 0, ALOFT_M))
        return 1 - wall / seen(viewer, (-metres, 0, ALOFT_M), (-2 * metres, 0, ALOFT_M))

    assert contrast(visibility_m) == pytest.approx(0.05, abs=0.008)
    assert contrast(visibility_m / 2) == pytest.approx(0.05**0.5, abs=0.015)


def test_what_moves_fades_as_the_scenery_does(viewer, rich_or_plain):
    viewer.show(weather=Weather(visibility_m=100))
    viewer.chase()
    cube = Item(Model(rich_or_plain, box((2, 4, 4), "#000000", (1, 0, 0))), translation(0, 0, ALOFT_M + 100))
    wall = seen(viewer, (-50, 0, ALOFT_M), (0, 0, ALOFT_M))
    assert seen(viewer, (-50, 0, ALOFT_M + 100), (0, 0, ALOFT_M + 100), [cube]) == pytest.approx(
        wall, rel=0.02
    )


def test_headlamps_light_the_road_ahead_and_street_lamps_the_ground_below(viewer, town):
    viewer.show(parked(town, Pose(200, 100, 0, 0), NIGHT))
    road = {x: road_at(viewer, x, 149) for x in range(-120, -60, 5)}
    darkest, brightest = min(road, key=road.get), max(road, key=road.get)
    assert road[brightest] > 4 * road[darkest]
    assert np.linalg.norm(find_lamps(town)[:, :2] - (brightest, 149), axis=1).min() < 5
    viewer.show(parked(town, Pose(darkest - 15, 149, 0, 0), NIGHT))
    assert road_at(viewer, darkest, 149) > 4 * road[darkest]
    viewer.show(parked(town, Pose(darkest + 15, 149, 0, 0), NIGHT))
    assert road_at(viewer, darkest, 149) == road[darkest]


def test_the_nearest_of_many_cars_lights_the_road(viewer, town):
    cars = np.zeros(12, VEHICLE)
    cars["id"], cars["x"], cars["y"] = np.arange(12), np.linspace(190, -200, 12), 0
    cars["y"][-1], cars["yaw"][-1] = 40, np.pi / 2
    viewer.show(parked(town, Pose(200, 100, 0, 0), NIGHT))
    dark = road_at(viewer, -201, 55)
    viewer.show(traffic=TrafficState(Moving(0.0, cars, cars), parked=cars[:0]))
    assert road_at(viewer, -201, 55) > 2 * dark


def test_some_windows_shine_by_night(viewer):
    viewer.show(weather=NIGHT)
    wall = viewer.through(Camera.centred(looking((70, 130, 13), (70, 158, 13)), 20, 1))
    assert 0.01 < (wall[..., 0] > 170).mean() < 0.5


def test_rain_falls_and_darkens_the_road(viewer):
    camera, skies, roads = Camera.centred(looking((0, 0, 300), (1, 0, 300)), 15, 1), {}, []
    for rain in (0, 1):
        for time_s in (1.0, 1.1):
            viewer.show(weather=Weather(0, rain, 900), time_s=time_s)
            skies[rain, time_s] = viewer.through(camera).astype(int)
        roads.append(road_at(viewer, -150, 151) / luminance(skies[rain, 1.0]))
    dry, wet = (np.abs(skies[rain, 1.0] - skies[rain, 1.1]).max() for rain in (0, 1))
    assert dry <= 2 and wet > 6  # against a pale sky, drops are faint
    assert roads[1] < 0.8 * roads[0]


def test_on_a_clear_day_a_tunnel_is_dark_and_headlamps_come_on(rich_or_plain, town):
    def roof(pose):
        viewer.show(parked(town, pose, CLEAR_DAY))
        viewer.chase()
        return seen(viewer, (pose.x - 0.5, pose.y, pose.z + 3), (pose.x, pose.y, pose.z))

    viewer = Viewer(rich_or_plain, parked(town, ON_THE_STREET, CLEAR_DAY), (64, 64))
    floor_z = town.ground.under(0, -1.7, -3)[0]
    sunlit, unlit = roof(ON_THE_STREET), road_at(viewer, 5, -1.7, floor_z)
    assert unlit < 0.3 * road_at(viewer, -150, 151)
    assert roof(replace(IN_THE_TUNNEL, z=floor_z)) < 0.4 * sunlit
    assert road_at(viewer, 5, -1.7, floor_z) > 3 * unlit


def test_a_clear_day_that_turns_to_night_is_drawn_so_and_heard_to_rain(gpu, town, monkeypatch):
    speaker, day = Mock(), parked(town, ON_THE_STREET, CLEAR_DAY)
    monkeypatch.setattr("anywheel_renderer.scenes.drive.view.Speaker", lambda _: speaker)
    feed = SimpleNamespace(state=day, before=day, seeks=0)
    view = DriveView(gpu, Headset(gpu, Mock(), print, has_window=False), feed, "cockpit", audible=True)
    frame, shown = Frame(Target(gpu, (160, 90)), Hud(gpu), Reading(), {}, 1.0, 0.1), []
    for weather in (CLEAR_DAY, Weather(1.0, 1.0), CLEAR_DAY):
        feed.state = replace(day, weather=weather)
        view.draw(frame)
        shown.append(luminance(np.frombuffer(frame.target.resolved.read(), np.uint8).reshape(-1, 3)))
        assert ("rain" in speaker.play.call_args.args[0]) == bool(weather.rain)
    assert shown[1] < 0.3 * shown[0]
    assert shown[2] == pytest.approx(shown[0], rel=0.15)


def test_daylight_fades_into_a_tunnel_and_the_ground_above_it_keeps_it(town):
    xs = np.arange(-150, 1, 2.0)
    floor = np.array([(x, -1.7, town.ground.under(x, -1.7, -3)[0] + 1) for x in xs])
    tunnels = Tunnels(town)
    cover = tunnels.cover(floor)
    assert (cover[0], cover[-1]) == (0, 1)
    assert ((cover > 0.1) & (cover < 0.9)).sum() >= 3
    assert not tunnels.cover(floor * (1, 1, 0)).any()
