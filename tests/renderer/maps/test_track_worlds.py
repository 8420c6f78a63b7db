"""Lines become tracks and roads that can be driven."""

import gzip
import re

import numpy as np
import pytest

from anywheel_protocol import UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.laps import LapTimer
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import gpx, race_track
from anywheel_renderer.world.maps.track.lines import resampled

ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
RING = np.column_stack([200 * np.cos(ANGLES), 120 * np.sin(ANGLES), 5 * np.sin(ANGLES)])
RING_M = 1021
EIGHT = np.column_stack([300 * np.sin(ANGLES), 110 * np.sin(2 * ANGLES), 0 * ANGLES])


def through(*corners):
    return resampled(np.array(corners, float), 8.0, closed=False)


def jittered(points, metres=2.0):
    return points + np.random.default_rng(1).normal(0, metres, points.shape)


def csv_job(folder, points, widths="5,5"):
    path = folder / "Our track.csv"
    path.write_text("x,y,z,right,left\n" + "".join(f"{x},{y},{z},{widths}\n" for x, y, z in points), "utf-8")
    return Job(path)


def gpx_job(folder, *segments, **options):
    body = "</trkseg><trkseg>".join(
        "".join(
            f'<trkpt lat="{45 + y / 111_132}" lon="{14 + x / 78_847}"><ele>{z}</ele></trkpt>'
            for x, y, z in points
        )
        for points in segments
    )
    path = folder / "ride.gpx"
    text = f"<gpx><author>A club</author><trk><name>Ride</name><trkseg>{body}</trkseg></trk></gpx>"
    path.write_text(text, "utf-8")
    return Job(path, **options)


def planned(job):
    return gpx.plan(job)[0].road


def noted(job):
    return {note.phrase.removeprefix("course.") for note in job.notes}


def in_a_box(world, points):
    boxes = world.obstacles.boxes
    dx, dy, dz = np.moveaxis(points[:, None] - boxes[:, :3], 2, 0)
    cos, sin = np.cos(boxes[:, 6]), np.sin(boxes[:, 6])
    local = np.abs(np.stack([dx * cos + dy * sin, dy * cos - dx * sin, dz], axis=2))
    return (local < boxes[:, 3:6]).all(axis=2).any(axis=1)


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    return race_track.build(csv_job(tmp_path_factory.mktemp("eight"), EIGHT))


@pytest.fixture(scope="module")
def climb(tmp_path_factory):
    line = through((0, 0, 0), (130, 10, 30), (20, 30, 50))
    return gpx.build(gpx_job(tmp_path_factory.mktemp("climb"), line, left_hand=True))


@pytest.mark.parametrize("name", ["eight", "climb"])
def test_the_loop_is_clear_asphalt_above_the_land(name, request):
    world = request.getfixturevalue(name)
    loop = world.route
    for share in (-0.45, 0.0, 0.45):
        points = loop.line(np.arange(0, loop.length, 2.3), share * loop.width(0))
        under = np.array([world.ground.under(x, y, z + 0.5) for x, y, z in points.tolist()])
        assert (under[:, 4] == Surface.ASPHALT).all()
        assert np.abs(under[:, 0] - points[:, 2]).max() < 0.05
        for level in world.levels:
            assert (points[:, 2] > level.height(points[:, 0], points[:, 1])).all()
        assert not in_a_box(world, np.add(points, (0, 0, 0.5))).any()
    assert min(abs(loop.from_world(x, y)[1]) for x, y in world.obstacles.posts[:, :2]) > loop.width(0) / 2 + 1


def test_a_track_that_crosses_itself_has_a_bridge_and_lap_progress_does_not_jump(eight):
    loop = eight.route
    assert np.ptp(loop.points[np.hypot(*loop.points[:, :2].T) < 3, 2]) > 6
    timer = LapTimer(loop, *loop.to_world(-20)[:2])
    for s in np.arange(-20, loop.length + 20, 2.0):
        timer.update(*loop.to_world(s, 3.0)[:2], time_s=s / 20 + 1)
        assert abs(loop.ahead(s, timer.s)) < 1
    assert timer.times == [pytest.approx(loop.length / 20, abs=0.1)]


def test_a_track_has_a_solid_wall_on_both_sides_all_the_way_round(eight):
    for s in np.arange(0, eight.route.length, 37.0):
        for side in (-1, 1):
            offsets = side * np.arange(5, 27, 0.3)
            assert in_a_box(
                eight, np.add(eight.route.line(np.full(len(offsets), s), offsets), (0, 0, 0.5))
            ).any()


def test_the_autopilot_turns_round_at_both_ends_of_an_open_road_and_keeps_left(climb):
    loop, (road,) = climb.route, climb.network.roads
    assert (climb.timed, loop.closed, loop.lanes, road.name, climb.credit) == (
        False,
        True,
        1,
        "Ride",
        "A club",
    )
    start = climb.start_at(None)
    assert road.from_world(start.x, start.y)[1] == pytest.approx(1.75, abs=0.1)
    drive = Drive(climb, autopilot=True)
    while drive.stats()["distance_m"] < loop.length and drive.simulation.time_s < 120:
        for _ in range(360):
            drive.tick()
    stats = drive.stats()
    assert stats["distance_m"] >= loop.length
    assert (stats["collisions"], stats["resets"], stats["off_road_fraction"]) == (0, 0, 0)


def test_a_repeated_first_point_changes_nothing(tmp_path):
    once, twice = (race_track.plan(csv_job(tmp_path, points)).road for points in (RING, [*RING, RING[0]]))
    assert np.array_equal(once.points, twice.points)
    assert once.length == pytest.approx(RING_M, rel=0.002)


def test_unequal_widths_move_the_asphalt_to_the_wider_side(tmp_path):
    road = race_track.plan(csv_job(tmp_path, RING, widths="9,3")).road
    assert (road.width(0), road.points[:, 0].max()) == pytest.approx((12, 203), abs=0.2)


def test_a_line_that_does_not_close_is_an_open_road_and_the_summary_says_so(tmp_path):
    job = csv_job(tmp_path, RING[:150])
    assert not race_track.plan(job).road.closed
    assert "open" in noted(job)


def test_steep_switchbacks_are_kept_but_limited_and_the_summary_says_so(tmp_path):
    job = gpx_job(tmp_path, through(*((250 * (i % 2), 25 * i, 50 * i) for i in range(5))))
    road = planned(job)
    assert road.length > 900
    assert 0.11 < np.abs(np.diff(road.points[:, 2]) / np.diff(road.stations)).max() <= 0.12
    assert np.abs(road.curvatures()).max() <= 1 / 8
    assert {"steep", "bends"} <= noted(job)


def test_a_gentle_road_keeps_its_heights_and_is_not_said_to_be_limited(tmp_path):
    job = gpx_job(tmp_path, RING)
    assert np.ptp(planned(job).points[:, 2]) == pytest.approx(10, abs=0.3)
    assert noted(job) == {"lap"}


STRAIGHT = through((0, 0, 0), (800, 0, 0))
RECORDINGS = {
    "there and back": ([STRAIGHT, STRAIGHT[::-1]], False),
    "a detour": ([through((0, 0, 0), (400, 0, 0), (400, 200, 0), (402, 0, 0), (800, 0, 0))], False),
    "a rest": ([STRAIGHT[:50], jittered(np.tile(STRAIGHT[50], (300, 1)), 6), STRAIGHT[50:]], False),
    "a stray piece": ([np.add(STRAIGHT[:20], (0, 3000, 0)), STRAIGHT], False),
    "five laps": ([RING] * 5, True),
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_gives_its_road_once(name, tmp_path):
    segments, closed = RECORDINGS[name]
    road = planned(gpx_job(tmp_path, *map(jittered, segments)))
    assert road.closed == closed
    assert road.length == pytest.approx(RING_M if closed else 850, rel=0.06)


def test_a_long_ride_is_refused_with_options_that_crop_it(tmp_path):
    ride = through((0, 0, 0), (20_000, 0, 0))
    with pytest.raises(UserError, match="limit is 8 km") as refusal:
        planned(gpx_job(tmp_path, ride))
    latitude, longitude, radius = map(
        float, re.search(r"--centre (.+),(.+) --radius (\d+)", str(refusal.value)).groups()
    )
    road = planned(gpx_job(tmp_path, ride, centre=(latitude, longitude), radius_m=radius))
    assert road.length == pytest.approx(2 * radius, rel=0.02)


def test_a_compressed_file_is_read_and_a_cut_one_is_refused(tmp_path):
    job = gpx_job(tmp_path, RING)
    packed = gzip.compress(job.path.read_bytes())
    job.path.write_bytes(packed)
    assert planned(job).closed
    job.path.write_bytes(packed[:-50])
    with pytest.raises(UserError, match="cut short"):
        planned(job)


def test_a_centre_far_from_the_line_is_refused(tmp_path):
    with pytest.raises(UserError, match="no line within 500 m"):
        planned(gpx_job(tmp_path, STRAIGHT, centre=(46.0, 14.0), radius_m=500))


def test_standing_still_is_not_a_road(tmp_path):
    with pytest.raises(UserError, match="80 m is the least"):
        planned(gpx_job(tmp_path, jittered(np.zeros((100, 3)))))
