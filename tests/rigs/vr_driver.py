"""A person in Monado's headset, who reaches for where the car's wheel should be."""

import math

import numpy as np

from anywheel_renderer.geometry.transforms import rotation, translation
from anywheel_renderer.scenes.drive.car.layout import WHEEL
from tests.rigs.processes import wait_for_seat, wait_until

RIM_M = 0.18
_CAR_TO_HEAD = np.array([[0, -1, 0, 0], [0, 0, 1, 0], [-1, 0, 0, 0], [0, 0, 0, 1]])
_STEP_DEG = 30
_THUMBS_UP = math.radians(70)


def _facing(yaw, pitch):
    cy, sy, cp, sp = math.cos(yaw / 2), math.sin(yaw / 2), math.cos(pitch / 2), math.sin(pitch / 2)
    return cy * sp, sy * cp, -sy * sp, cy * cp


class VrDriver:
    """Angles on the rim are in degrees, clockwise from its top."""

    def __init__(self, monado, client):
        self._monado, self._client = monado, client
        self._angles = {"left": -90.0, "right": 90.0}
        self.sit((0, 1.6, 0), 0)

    def sit(self, position, yaw_deg):
        """Moves the head, and the hands with it."""
        yaw = math.radians(yaw_deg)
        self._wheel = translation(*position) @ rotation("y", yaw) @ _CAR_TO_HEAD @ WHEEL
        self._monado.head.position[:] = position
        self._monado.head.orientation[:] = _facing(yaw, 0)
        self._monado.left.orientation[:] = self._monado.right.orientation[:] = _facing(yaw, _THUMBS_UP)
        self.move_hands(0)

    def move_hands(self, by_deg, sides=("left", "right")):
        """Slides them along the rim."""
        for side in sides:
            self._angles[side] += by_deg
            angle = math.radians(self._angles[side])
            place = self._wheel @ (RIM_M * math.sin(angle), RIM_M * math.cos(angle), 0, 1)
            getattr(self._monado, side).position[:] = place[:3]
        self._monado.send()

    def set(self, *sides, **fields):
        """Sets fields of these controllers, all in one packet."""
        for side in sides:
            for name, value in fields.items():
                setattr(getattr(self._monado, side), name, value)
        self._monado.send()

    def grab(self):
        self.set("left", "right", squeeze=1.0)
        self.wait_for_hands("left", "right")

    def turn(self, by_deg):
        """Turns with the hands that hold the wheel, in steps that the wheel must follow."""
        steps = math.ceil(abs(by_deg) / _STEP_DEG)
        for _ in range(steps):
            wheel = wait_until(lambda: (now := self.wheel())["hands"] and now, 20, "a hand on the wheel")
            self.move_hands(by_deg / steps, wheel["hands"])
            self.wait_for_angle(wheel["wheel_deg"] + by_deg / steps)

    def wheel(self):
        """The hub's account of it. A hub that is late for a moment gives none, so this waits."""
        return {"hands": [], "wheel_deg": 0.0} | wait_for_seat(self._client).raw

    def wait_for_hands(self, *sides):
        self._wait(lambda wheel: sorted(wheel["hands"]) == sorted(sides), f"the wheel to be held by {sides}")

    def wait_for_angle(self, angle_deg):
        self._wait(lambda wheel: abs(wheel["wheel_deg"] - angle_deg) < 1, f"the wheel at {angle_deg:.0f}°")

    def _wait(self, condition, what):
        try:
            wait_until(lambda: condition(self.wheel()), 20, what)
        except AssertionError as error:
            raise AssertionError(f"{error}; last saw {self._client.latest().seat(0)}") from None
