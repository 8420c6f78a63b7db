"""Tells the players which car is whose, in the picture that they share."""

from collections.abc import Sequence
from typing import NamedTuple

from anywheel_protocol import Reading
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.hud import MUTED, PANEL, WHITE, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.scenes.drive.billboard import draw_call, seat_ink
from anywheel_renderer.scenes.drive.picture import ShownCar
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import MARGIN, input_status, is_called
from anywheel_renderer.shell.widgets import shortened

_DARK = (*PANEL[:3], 255)
_SIZE, _HIGH, _WIDEST, _STALK = 17, 25, 110, 9
_ROSTER_HIGH = 46


class Tag(NamedTuple):
    car: ShownCar
    name: str
    short_name: str


def draw_tags(hud: Hud, camera: Camera, tags: Sequence[Tag]) -> None:
    """Each has a stalk, which grows to clear nearer tags. That of a car out of view is at the edge."""
    placed: list[tuple[float, float, float, float, str, Ink]] = []
    for (x, tip), tag in sorted(((_spot(hud, camera, it.car), it) for it in tags), key=lambda it: -it[0][1]):
        name = shown_name(hud, tag.name or str(tag.car.seat + 1), tag.short_name, _SIZE, _WIDEST)
        half, y = hud.measure(name, _SIZE) / 2 + 8, tip - _STALK - _HIGH / 2
        for other_x, other_y, other_half, *_ in sorted(placed, key=lambda it: -it[1]):
            if abs(x - other_x) < half + other_half + 2 and abs(y - other_y) < _HIGH + 2:
                y = other_y - _HIGH - 2
        red, green, blue = (round(255 * it) for it in tag.car.paint)
        placed.append((x, y, half, tip, name, (red, green, blue, 255)))
    for x, y, _, tip, _, ink in placed:
        hud.line((x, y), (x, tip), 5, _DARK)
        hud.line((x, y), (x, tip), 3, ink)
    for x, y, half, _, name, ink in placed:
        hud.panel(x - half - 1, y - _HIGH / 2 - 1, 2 * half + 2, _HIGH + 2, _DARK, 9)
        hud.panel(x - half, y - _HIGH / 2, 2 * half, _HIGH, ink, 8)
        hud.text(x, y, name, _SIZE, _DARK, "centre")


def _spot(hud: Hud, camera: Camera, car: ShownCar) -> tuple[float, float]:
    """Where the car's roof is on the screen, or the nearest point to it that has room for a tag."""
    east, north, up, _ = car.to_world[:, 3].tolist()
    x, y, _, depth = (
        camera.matrix() @ (east, north, up + car.actor.profile.car.body.height_m + 0.1, 1)
    ).tolist()
    x, y = (x / depth, y / depth) if depth > 1 else (x / max(-depth, 1), -1.0)
    inset = _WIDEST / 2 + MARGIN
    return (
        min(max((1 + x) / 2 * hud.width, inset), hud.width - inset),
        min(max((1 - y) / 2 * hud.height, 110), hud.height - _ROSTER_HIGH - 2 * MARGIN),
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
