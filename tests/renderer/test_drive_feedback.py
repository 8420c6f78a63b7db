"""Who gets the tyres' torque."""

import pytest

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from tests.rigs.scenarios import rows, write


def torques(drive):
    return [feedback.torque for feedback in DriveGame(drive).feedback()]


def test_a_driver_feels_the_tyres_and_the_autopilots_passenger_does_not():
    driven, carried = (Drive(world="proving-ground", autopilot=it) for it in (False, True))
    driven.step(steer=0.3, throttle=1, seconds=2)
    assert carried.step(seconds=2).cars[0].speed_mps > 1
    assert torques(driven)[0] < -0.2 and torques(carried) == [None]


@pytest.mark.long
def test_a_car_that_drives_itself_cannot_turn_the_wheel_into_a_take_over(tmp_path):
    text = """participant.automation = true
    end = { trigger = "time", at_s = 1 }
    events = [{ when = { trigger = "time", at_s = 0.3 }, do = { action = "take_over" } }]
    """
    drive = Drive(scenario=str(write(tmp_path, text)))
    felt = [torques(drive)[0] for _ in rows(drive, controls=lambda task: (0.05 * (task.now.time_s > 0.6), 0))]
    assert set(felt[:35]) == {None} and felt[50] < -0.01
