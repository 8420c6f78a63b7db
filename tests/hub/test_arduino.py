"""The example sketch, compiled and run in an emulator, against a real hub."""

from itertools import count
from pathlib import Path

import pytest

from anywheel_protocol import Client, Vehicle
from tests.rigs.arduino import Arduino, compile_sketch
from tests.rigs.processes import Hub, wait_for_seat, wait_until

SKETCH = Path(__file__).parents[2] / "examples" / "arduino" / "anywheel_board" / "anywheel_board.ino"

pytestmark = pytest.mark.long


def test_the_sketch_sends_its_pins_and_lights_its_led_on_an_impact(tmp_path: Path) -> None:
    with (
        Arduino(compile_sketch(SKETCH, tmp_path / "build")) as uno,
        Hub("--serial", uno.port) as hub,
        Client(hub.address) as client,
    ):
        for pin, reading in enumerate((512, 800, 37)):
            uno.set_analog(pin, reading)
        wait_for_seat(client, kind="board", channels={"wheel": 512, "gas": 800, "dist": 37, "b1": 0})
        uno.set_digital(2, 0)
        wait_for_seat(client, channels={"wheel": 512, "gas": 800, "dist": 37, "b1": 1})

        def samples_while_driving(impacts: int) -> int:
            client.send(Vehicle(speed_mps=15, impacts=impacts, impact_mps=6.5))
            return client.latest().seat(0).sample_seq

        asked_by = samples_while_driving(0) + 75  # it asks after every 50 lines
        wait_until(lambda: samples_while_driving(0) > asked_by, 30, "the sketch to ask")
        assert 1 not in uno.led
        impacts = count(1)
        wait_until(lambda: samples_while_driving(next(impacts)) >= 0 and 1 in uno.led, 30, "the LED to light")
        wait_until(lambda: uno.led[-1] == 0, 30, "the LED to go out")
        [source] = client.command("info")["sources"]
        assert (source["dropped"], source["hints"]) == (0, [])


@pytest.mark.parametrize("board", ["leonardo", "mega:cpu=atmega2560"])
def test_the_sketch_compiles_for_other_boards(board: str, tmp_path: Path) -> None:
    assert compile_sketch(SKETCH, tmp_path / "build", board).stat().st_size > 0
