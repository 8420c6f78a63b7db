"""Sparks, dust, the shake, and what is seen and heard of a race's start and finish."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec import structs

from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.racing.state import RIVAL, Entrant, RaceState, Standing
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.effects import CONFETTI, DUST, SPARKS, Effects
from anywheel_renderer.scenes.drive.pane import Pane
from anywheel_renderer.scenes.drive.particles import Particles
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.scenes.drive.race_sounds import RaceSounds
from anywheel_renderer.scenes.drive.shake import Shake
from anywheel_renderer.scenes.drive.victory import victory_swing
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.road import Pose

FRAME_S = 1 / 30


class Tally(Counter):
    """Counts what is thrown, in the place of drawing it."""

    def emit(self, kind, count, *_):
        self[kind] += count

    def step(self, elapsed_s):
        pass


def thrown(states):
    effects = Effects(tally := Tally())
    for state in states:
        effects.follow(state, {0: False}, FRAME_S)
    return tally


def frames(world, pose, seconds, speed_mps=15.0):
    drive = Drive(world)
    drive.simulation.place(0, pose, speed_mps)
    return [drive.step(throttle=0.3, seconds=FRAME_S) for _ in range(round(seconds / FRAME_S))]


def race_at(phase, time_s=0.0, lights=0, lap=1, seconds=None, kind="phone"):
    standing = Standing(0, Entrant("Fox", "#e8482a", 0, kind=kind), 1, lap=lap, seconds=seconds)
    return RaceState(1, phase, 0.0, 2, (standing,), lights, time_s)


@pytest.fixture(scope="module")
def crash(proving_ground):
    return frames(proving_ground, Pose(20.0, -70.0, 0.0, 0.0), 2.5)


def test_a_clean_drive_throws_nothing_grass_raises_dust_and_a_crash_sparks(proving_ground, crash):
    start = proving_ground.start_at(None)
    assert not thrown(frames(proving_ground, start, 1))
    assert set(thrown(frames(proving_ground, replace(start, y=start.y - 14), 1))) == {DUST}
    assert thrown(crash)[SPARKS] >= 20


def test_a_crash_shakes_the_view_by_under_three_degrees_for_under_a_second(crash):
    shake = Shake()
    turns = [shake.follow(state.cars[0].motion, FRAME_S) for state in crash]
    shaken = np.flatnonzero([turn is not IDENTITY for turn in turns])
    assert shaken[0] == next(i for i, state in enumerate(crash) if state.cars[0].motion.collisions)
    assert 5 < len(shaken) < 30
    assert 0.5 < max(np.degrees(np.arccos((np.trace(turn) - 2) / 2)) for turn in turns) < 3


@pytest.mark.parametrize("task", [None, TaskState("running")])
def test_a_crash_changes_the_picture_except_in_a_task(gpu, crash, task):
    hit = next(state for state in crash if state.cars[0].motion.collisions)
    car = hit.cars[0]
    unhurt = replace(car, motion=structs.replace(car.motion, collisions=0, impact=0.0))
    feed = SimpleNamespace(seeks=0, state=replace(hit, cars=(unhurt,), task=task), before=hit)
    picture, target = Picture(gpu, feed), Target(gpu, (96, 54))
    pane, frame = Pane(picture, picture.seated[0], chasing=True), Frame(target, None, None, {}, 1.0, 0.0)
    pixels = []
    for state in (feed.state, replace(hit, task=task)):
        feed.state = state
        picture.update(frame)
        target.begin()
        pane.draw(frame, (0, 0, *target.size))
        pixels.append(gpu.context.fbo.read())
    assert (pixels[0] == pixels[1]) is (task is not None)


def test_particles_die_and_their_number_is_bounded(gpu):
    particles = Particles(gpu)
    for _ in range(3):
        particles.emit(CONFETTI, 1e6, (0, 0, 0), (0, 0, 0), (255, 0, 0))
    particles.step(FRAME_S)
    assert 1000 < len(particles) < 2000
    particles.step(5.0)
    assert not particles.items()


def test_only_the_winner_gets_confetti_and_a_camera_that_swings_round(crash):
    def showing(race):
        return [replace(crash[0], display=Display(race=race))]

    assert not thrown(showing(race_at("racing", 59.0)))
    assert set(thrown(showing(race_at("racing", 61.0, seconds=60.0)))) == {CONFETTI}
    assert not thrown(showing(race_at("podium", 300.0)))  # time ran out for everyone
    swings = [victory_swing(race_at("racing", 60.0 + since, seconds=60.0), 0) for since in (0, 1, 3)]
    assert swings[0] == 0 < swings[1] < 2.5 < swings[2]
    podium = structs.replace(race_at("podium", 61.0, seconds=60.0), phase_s=2.0)
    assert (victory_swing(podium, 0), victory_swing(podium, 1)) == (swings[2], 0)


@pytest.mark.parametrize("kind", ["phone", RIVAL])
def test_each_signal_of_a_race_sounds_once_if_anyone_plays(kind):
    moments = [
        ("lobby",),
        *(("lights", 0.0, lights) for lights in (1, 2, 3)),
        ("racing",),
        ("racing", 30.0, 0, 2),
        ("racing", 60.0, 0, 2, 60.0),
        ("podium", 61.0, 0, 2, 60.0),
        ("lobby",),
    ]
    sounds = RaceSounds(for_rivals=False)
    heard = [name for it in moments for _ in range(2) for name in sounds.blows(race_at(*it, kind=kind))]
    assert heard == (["light"] * 3 + ["go", "last lap", "finish", "fanfare"]) * (kind != RIVAL)


def test_the_signals_neither_clip_nor_click_and_go_is_an_octave_above_a_light():
    waves = RaceSounds.sounds()
    assert all(np.abs(it).max() == 1 and abs(it[0]) + abs(it[-1]) < 1e-3 for it in waves.values())
    light, go = (np.abs(np.fft.rfft(waves[name], 2**16)).argmax() for name in ("light", "go"))
    assert go / light == pytest.approx(2, abs=0.01)
