"""Tells the players which car is whose, in the picture that they share."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from anywheel_protocol import Reading
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.hud import MUTED, PANEL, WHITE, Hud, kept
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.scenes.drive.billboard import draw_call, seat_ink
from anywheel_renderer.scenes.drive.chase import eased, moved
from anywheel_renderer.scenes.drive.picture import ShownCar
from anywheel_renderer.scenes.drive.racing.words import ink_of
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import MARGIN, input_status, is_called
from anywheel_renderer.shell.widgets import shortened

_DARK = (*PANEL[:3], 255)
_SIZE, _HIGH, _WIDEST, _STALK = 17, 25, 110, 9
_ROSTER_HIGH = 46
_TIDY_S = 1.5
_ASIDE = tuple(product((6, 45, 90, 150), (1, -1), (0.5, -0.7, 1.7)))
"""The slots beside a car: their gap, their side, outward first, and their row."""


class Tag(NamedTuple):
    car: ShownCar
    name: str
    short_name: str


class _Box(NamedTuple):
    x: float
    y: float
    half_wide: float
    half_high: float

    def is_clear_of(self, others: Sequence["_Box"]) -> bool:
        own_x, own_y, own_wide, own_high = self
        for x, y, half_wide, half_high in others:
            if abs(x - own_x) < half_wide + own_wide and abs(y - own_y) < half_high + own_high:
                return False
        return True


class NameTags:
    """Each is tied to its car's roof by a line, and moves aside where it would hide a car or another tag."""

    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        self._offsets: dict[int, tuple[float, float]] = {}
        self._tidy_s = 0.0

    def draw(self, hud: Hud, camera: Camera, tags: Sequence[Tag], elapsed_s: float) -> None:
        self._tidy_s -= elapsed_s
        if self._tidy_s <= 0:  # a tag keeps its slot in between, so that it does not flit about
            self._tidy_s, self._slots = _TIDY_S, {}
        cars = [_car_box(hud, camera, tag.car) for tag in tags]
        taken, drawn, share = list(cars), [], eased(14.0, elapsed_s)
        for car, tag in sorted(zip(cars, tags, strict=True), key=lambda pair: pair[1].car.seat):
            seat, roof = tag.car.seat, (car.x, car.y - car.half_high)
            name, half_wide = _label(hud, tag.name or str(seat + 1), tag.short_name)
            taken.append(box := self._free_slot(hud, seat, car, half_wide, taken))
            right, down = box.x - roof[0], box.y - roof[1]
            x, y = self._offsets.get(seat, (right, down))
            x, y = x + (right - x) * share, y + (down - y) * share
            self._offsets[seat] = x, y
            drawn.append(
                (roof[0] + x, roof[1] + y, half_wide - 2, roof, name, ink_of(tag.car.actor.profile.colour))
            )
        for x, y, _, roof, _, ink in drawn:
            hud.line((x, y), roof, 4, _DARK)
            hud.line((x, y), roof, 2.5, ink)
        for x, y, half, _, name, ink in drawn:
            hud.panel(x - half - 1, y - _HIGH / 2 - 1, 2 * half + 2, _HIGH + 2, _DARK, 9)
            hud.panel(x - half, y - _HIGH / 2, 2 * half, _HIGH, ink, 8)
            hud.text(x, y, name, _SIZE, _DARK, "centre")

    def _free_slot(self, hud: Hud, seat: int, car: _Box, half_wide: float, taken: Sequence[_Box]) -> _Box:
        """The one that the tag has, unless that is taken and another is not."""
        own = self._slots.get(seat, 0)
        for number in (own, *range(len(_ASIDE) + 1)):
            if (box := _slot(hud, car, half_wide, number)).is_clear_of(taken):
                self._slots[seat] = number
                return box
        return _slot(hud, car, half_wide, own)


@kept
def _label(hud: Hud, name: str, short_name: str) -> tuple[str, float]:
    """A tag's words, and half its width."""
    name = shown_name(hud, name, short_name, _SIZE, _WIDEST)
    return name, hud.measure(name, _SIZE) / 2 + 10


def _slot(hud: Hud, car: _Box, half_wide: float, number: int) -> _Box:
    """Where a car's tag may go. The first slot is above it, and the others are ever further to the sides."""
    x, y = car.x, car.y - car.half_high - _STALK - _HIGH / 2
    if number:
        gap, side, row = _ASIDE[number - 1]
        outward = 1 if car.x > hud.width / 2 else -1
        x, y = x + side * outward * (car.half_wide + half_wide + gap), y + row * _HIGH
    return _Box(min(max(x, half_wide), hud.width - half_wide), y, half_wide, _HIGH / 2 + 2)


def _car_box(hud: Hud, camera: Camera, car: ShownCar) -> _Box:
    """About where a car is on the screen. One that is out of view is a point near the edge."""
    body = car.actor.profile.car.body
    x, y, depth = camera.on_picture(moved(car.position, car.to_world[:3, 2].tolist(), body.height_m / 2))
    x, y = (x / depth, y / depth) if depth > 1 else (x / max(-depth, 1), -1.0)
    in_view = max(abs(x), abs(y)) < 1
    per_metre = hud.height / (2 * camera.tangents[3] * depth) if in_view else 0.0
    return _Box(
        min(max((1 + x) / 2 * hud.width, MARGIN), hud.width - MARGIN),
        min(max((1 - y) / 2 * hud.height, 4 * _HIGH), hud.height - _ROSTER_HIGH - 3 * _HIGH),
        per_metre * body.width_m * 0.6,
        per_metre * body.height_m * 0.7,
    )


def draw_roster(hud: Hud, reading: Reading, state: DriveState) -> None:
    """Who has each seat, along the bottom, and above that the phones that are called."""
    seats, board = [reading.seat(number) for number in range(len(state.seated))], state.display.board
    each = min((hud.width - 2 * MARGIN) / len(seats), 220)
    top = hud.height - MARGIN - _ROSTER_HIGH
    for number, seat in enumerate(seats):
        x, room = hud.width / 2 + each * (number - len(seats) / 2) + 2, each - 40
        name, status, ink = input_status(reading, number)
        if seat.name and seat.kind == "phone":
            name = shown_name(hud, seat.name, seat.short_name, 16, room)
        if seat.turn_left_s is not None and seat.status == "live" and not seat.called:
            status = clock_text(seat.turn_left_s)
        hud.panel(x, top, each - 4, _ROSTER_HIGH)
        hud.panel(x, top, 26, _ROSTER_HIGH, seat_ink(number))
        hud.text(x + 13, top + _ROSTER_HIGH / 2, str(number + 1), 24, _DARK, "centre", "display")
        if seat.kind is None and reading.connected and not seat.locked:
            hud.text(x + 32, top + _ROSTER_HIGH / 2, say("shared.free"), 16, MUTED)
        else:
            hud.text(x + 32, top + 15, shortened(hud, name, 16, room), 16, WHITE)
            hud.text(x + 32, top + 34, shortened(hud, status, 13, room), 13, ink)
    called = [seat for seat in seats if is_called(seat) and not (board and board.driven[seat.seat])]
    width = min(230, (hud.width - 2 * MARGIN) / max(len(called), 1) - 6)
    for i, seat in enumerate(called):
        draw_call(hud, seat, hud.width / 2 + (width + 6) * (i - (len(called) - 1) / 2), top - 48, width)
