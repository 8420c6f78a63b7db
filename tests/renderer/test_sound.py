"""The sounds, by their spectra and their seams, and the mix that a driven car asks for."""

import numpy as np
import pytest
from msgspec.structs import replace

from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.sound.engine import engine_loop, loop_rpm
from anywheel_renderer.sound.mix import HIGHEST_PITCH, LOWEST_PITCH
from anywheel_renderer.sound.waves import RATE_HZ
from anywheel_renderer.world.ground import Surface
from tests.rigs.listening import share_between, spectrum
from tests.rigs.proving import NO_ASSISTS, Plain, drive, start

ENGINE = load_car("sport").engine


@pytest.fixture(scope="module")
def sounds():
    return Soundtrack(ENGINE).sounds()


def rolling(kmh, surface=Surface.ASPHALT, brake=0.0):
    simulation = start(kmh=kmh, ground=Plain(surface), assists=NO_ASSISTS)
    return drive(simulation, 0.5, Controls(brake=brake))[-1]


@pytest.mark.parametrize(("rpm", "cylinders"), [(1800, 4), (5500, 4), (1800, 6), (3200, 6), (3200, 8)])
def test_the_note_is_the_firing_rate(rpm, cylinders):
    hz, power = spectrum(engine_loop(rpm, cylinders, loaded=True), RATE_HZ)
    harmonic = hz / (loop_rpm(rpm) / 120 * cylinders)
    assert hz[np.argmax(power * (harmonic < 1.4))] == pytest.approx(rpm / 120 * cylinders, rel=0.02)
    # These bands are 4 % of the spectrum. The growl and the rasp take the rest of the power.
    assert power[np.abs(harmonic - np.round(harmonic)) < 0.02].sum() > 0.3 * power.sum()


def test_uneven_cylinders_growl_between_the_firing_harmonics():
    wave, cycle_hz = engine_loop(3000, 6, loaded=True), loop_rpm(3000) / 120
    orders = [k for k in range(1, 60) if k % 6]
    between = sum(share_between(wave, RATE_HZ, k * cycle_hz - 1, k * cycle_hz + 1) for k in orders)
    assert 0.05 < between < 0.5


@pytest.mark.parametrize("rpm", [1000, 3000, 6000])
def test_load_brightens_the_engine(rpm):
    off, on = (share_between(engine_loop(rpm, 6, loaded=on), RATE_HZ, 1000, 8000) for on in (False, True))
    assert on > 2 * off


def test_every_sound_carries_on_a_laptop_and_none_is_shrill(sounds):
    for name, wave in {**sounds.loops, **sounds.blows}.items():
        assert share_between(wave, RATE_HZ, 250, 4000) > 0.15, name
        assert share_between(wave, RATE_HZ, 6000, RATE_HZ) < 0.03, name
        assert 0.3 < np.abs(wave).max() <= 1, name


def test_loops_have_no_seam(sounds):
    for name, wave in sounds.loops.items():
        # A third difference magnifies a jump or a kink far above the sound itself.
        across = np.diff(np.concatenate([wave[-3:], wave[:3]]), 3)
        assert np.abs(across).max() <= np.abs(np.diff(wave, 3)).max(), name
        assert abs(wave.mean()) < 1e-6, name


def test_blows_start_and_end_in_silence(sounds):
    for name, wave in sounds.blows.items():
        assert np.abs(wave[[0, 1, -2, -1]]).max() < 0.005, name


@pytest.mark.parametrize(
    ("idle", "redline", "cylinders"), [(900, 7500, 6), (300, 20_000, 16), (1900, 2000, 1)]
)
def test_any_engine_has_a_playable_mix_at_every_speed(idle, redline, cylinders):
    track = Soundtrack(replace(ENGINE, idle_rpm=idle, redline_rpm=redline, cylinders=cylinders))
    loops, state, powers = track.sounds().loops, rolling(0), []
    for rpm in np.geomspace(idle, redline, 300):
        mix = track.loops(replace(state, rpm=rpm, engine_load=0.5))
        assert mix.keys() <= loops.keys()
        assert all(LOWEST_PITCH <= level.pitch <= HIGHEST_PITCH for level in mix.values())
        powers.append(sum(level.volume**2 for level in mix.values()))
    assert min(powers) > 0.02
    assert np.abs(np.diff(np.log(powers))).max() < 0.2


@pytest.mark.parametrize(
    ("surface", "brake", "heard"),
    [
        (Surface.ASPHALT, 0, set()),
        (Surface.ASPHALT, 1, {"squeal"}),
        (Surface.GRAVEL, 1, {"gravel"}),
        (Surface.GRASS, 0, {"grass"}),
    ],
)
def test_tyres_sound_like_what_they_are_on(surface, brake, heard):
    track, state = Soundtrack(ENGINE), rolling(90, surface, brake)
    assert track.loops(state).keys() & {"squeal", "gravel", "grass"} == heard
    flying = replace(state, wheels=tuple(replace(wheel, load_n=0.0) for wheel in state.wheels))
    assert not track.loops(flying).keys() & heard


def test_wind_rises_with_speed():
    slow, fast = (Soundtrack(ENGINE).loops(rolling(kmh))["wind"] for kmh in (40, 160))
    assert fast.volume > 4 * slow.volume
    assert fast.pitch > slow.pitch


def test_an_impact_is_heard_once_and_by_its_force():
    track, state = Soundtrack(ENGINE), rolling(0)
    assert not track.blows(state, 0)
    touch = track.blows(replace(state, collisions=1, impact=0.5), 0)["crash"]
    smash = track.blows(replace(state, collisions=1, impact=12.0), 0)["crash"]
    assert smash.volume > 3 * touch.volume
    after = replace(state, collisions=1, impact=13.0)
    assert not track.blows(after, 0)
    assert track.blows(after, 1).keys() == {"knock"}
    assert not track.blows(after, 0)


def test_everything_at_once_does_not_clip():
    track = Soundtrack(ENGINE)
    state = replace(rolling(220, brake=1), rpm=7500, engine_load=0.5, collisions=1, impact=60.0)
    levels = [*track.loops(state).values(), *track.blows(state, 1).values()]
    assert sum(level.volume for level in levels) == pytest.approx(1)
