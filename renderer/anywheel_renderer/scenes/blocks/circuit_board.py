"""The circuit board, with its matrix dark. Places are in points from its top left corner."""

from itertools import pairwise

from anywheel_renderer.graphics.hud import Hud, Ink
from anywheel_renderer.scenes.blocks.pieces import SIZE

WIDTH, HEIGHT = 500, 584
PITCH, LENS = 52, 19
_SIDE = PITCH * SIZE
_LEFT, _TOP = (WIDTH - _SIDE) / 2, 34
_CHIP_X, _CHIP_Y, _CHIP_WIDTH, _CHIP_HEIGHT = 168, 508, 190, 44

_MASK: Ink = (15, 84, 60, 255)
_TRACE: Ink = (34, 128, 88, 255)
_GOLD: Ink = (222, 182, 96, 255)
_TIN: Ink = (190, 198, 206, 255)
_SILK: Ink = (226, 238, 230, 235)
_PLASTIC: Ink = (17, 18, 23, 255)
_SHADOW: Ink = (0, 0, 0, 80)
_MAT: Ink = (34, 68, 112, 255)
_MAT_PITCH = 26


def led_place(column: int, row: int) -> tuple[float, float]:
    return _LEFT + (column + 0.5) * PITCH, _TOP + (row + 0.5) * PITCH


def draw_dark_led(hud: Hud, x: float, y: float, radius: float) -> None:
    hud.dot(x, y, radius * 1.12, (7, 8, 11, 255))
    hud.dot(x, y, radius, (42, 41, 48, 255))
    hud.dot(x, y + radius * 0.08, radius * 0.8, (49, 47, 54, 255))
    hud.arc(x, y, radius * 0.8, radius * 0.13, (-65, -15), (255, 255, 255, 44))


def draw_mat(hud: Hud) -> None:
    """The cutting mat that it lies on, with every fifth line bolder."""
    hud.panel(-2, -2, hud.width + 4, hud.height + 4, _MAT, 0)
    reach = int(max(hud.width, hud.height) / 2 / _MAT_PITCH)
    for number in range(-reach, reach + 1):
        ink = (190, 220, 255, 14 if number % 5 else 38)
        hud.panel(hud.width / 2 + number * _MAT_PITCH, 0, 1, hud.height, ink, 0)
        hud.panel(0, hud.height / 2 + number * _MAT_PITCH, hud.width, 1, ink, 0)


def draw_board(hud: Hud, x: float, y: float) -> None:
    for spread in (3, 6, 9, 12):
        size = WIDTH + 2 * spread, HEIGHT + 2 * spread
        hud.panel(x - spread + 2, y - spread + 8, *size, (0, 0, 0, 22), 20 + spread)
    hud.panel(x, y + 5, WIDTH, HEIGHT, (8, 44, 33, 255), 20)
    hud.panel(x, y, WIDTH, HEIGHT, (36, 124, 90, 255), 20)
    hud.panel(x + 2, y + 2, WIDTH - 4, HEIGHT - 4, _MASK, 18)
    for hole_x in (20, WIDTH - 20):
        for hole_y in (20, HEIGHT - 20):
            hud.dot(x + hole_x, y + hole_y, 12, _GOLD)
            hud.dot(x + hole_x, y + hole_y, 7, (15, 23, 36, 255))
    _draw_traces(hud, x, y)
    _draw_chip(hud, x + _CHIP_X, y + _CHIP_Y)
    _draw_small_parts(hud, x, y)
    _draw_matrix(hud, x, y)


def _leg_x(number: int) -> float:
    return 12.5 + 15 * number


def _trace(hud: Hud, x: float, y: float, *points: tuple[float, float]) -> None:
    for (x0, y0), (x1, y1) in pairwise(points):
        hud.line((x + x0, y + y0), (x + x1, y + y1), 2.6, _TRACE)


def _via(hud: Hud, x: float, y: float) -> None:
    hud.dot(x, y, 4.2, _GOLD)
    hud.dot(x, y, 1.8, _PLASTIC)


def _draw_traces(hud: Hud, x: float, y: float) -> None:
    for number in range(SIZE):
        start, end = led_place(number, 0)[0], _CHIP_X + _leg_x(number + 2)
        lane, way = 467 + 7 * abs(number - 3.5), max(-6, min((end - start) / 2, 6))
        bends = (start, lane - abs(way)), (start + way, lane), (end - way, lane), (end, lane + abs(way))
        _trace(hud, x, y, (start, _TOP + _SIDE), *bends, (end, _CHIP_Y))
        row = led_place(0, number)[1]
        _trace(hud, x, y, (WIDTH - _LEFT, row), (WIDTH - 28, row), (WIDTH - 18, row + 10))
        _via(hud, x + WIDTH - 18, y + row + 10)
    for number in range(0, 12, 2):
        leg = _CHIP_X + _leg_x(number)
        _trace(hud, x, y, (leg, _CHIP_Y + _CHIP_HEIGHT), (leg, 564), (leg + 7, 571))
        _via(hud, x + leg + 7, y + 571)
    for number in range(5):
        _trace(hud, x, y, (84, 504 + 15 * number), (130, 504 + 15 * number), (146, 514 + 8 * number))
        _trace(hud, x, y, (146, 514 + 8 * number), (_CHIP_X, 514 + 8 * number))
    for row in (517, 543):
        _trace(hud, x, y, (_CHIP_X + _CHIP_WIDTH, row), (444, row))
        _via(hud, x + 444, y + row)


def _draw_chip(hud: Hud, x: float, y: float) -> None:
    hud.panel(x + 2, y + 4, _CHIP_WIDTH, _CHIP_HEIGHT, _SHADOW, 4)
    for number in range(12):
        hud.panel(x + _leg_x(number) - 3.5, y - 7, 7, _CHIP_HEIGHT + 14, _TIN, 1.5)
    hud.panel(x, y, _CHIP_WIDTH, _CHIP_HEIGHT, (30, 31, 37, 255), 4)
    hud.dot(x + 13, y + _CHIP_HEIGHT - 12, 4, _PLASTIC)
    hud.text(x + _CHIP_WIDTH / 2, y + _CHIP_HEIGHT / 2, "MAX7219", 20, (176, 180, 188, 255), "centre")


def _draw_small_parts(hud: Hud, x: float, y: float) -> None:
    hud.panel(x + 75, y + 495, 18, 78, _PLASTIC, 3)
    for number, name in enumerate(("VCC", "GND", "DIN", "CS", "CLK")):
        hud.panel(x + 80, y + 500 + 15 * number, 8, 8, _GOLD, 1.5)
        hud.text(x + 69, y + 504 + 15 * number, name, 13, _SILK, "right")
    for row, name, ink in ((517, "R1", _PLASTIC), (543, "C1", (176, 134, 84, 255))):
        hud.panel(x + 384, y + row - 7, 34, 14, _TIN, 2)
        hud.panel(x + 391, y + row - 7, 20, 14, ink, 0)
        hud.text(x + 401, y + row + (-16 if name == "R1" else 17), name, 12, _SILK, "centre")


def _draw_matrix(hud: Hud, x: float, y: float) -> None:
    hud.panel(x + _LEFT - 2, y + _TOP + 2, _SIDE + 8, _SIDE + 8, _SHADOW, 10)
    hud.panel(x + _LEFT - 4, y + _TOP - 4, _SIDE + 8, _SIDE + 8, (58, 60, 68, 255), 9)
    hud.panel(x + _LEFT - 2, y + _TOP - 2, _SIDE + 4, _SIDE + 4, _PLASTIC, 7)
    for number in range(SIZE):
        across, down = led_place(number, number)
        hud.text(x + across, y + 17, str(number + 1), 15, _SILK, "centre")
        hud.text(x + 21, y + down, str(number + 1), 15, _SILK, "centre")
        for row in range(SIZE):
            draw_dark_led(hud, x + across, y + led_place(number, row)[1], LENS)
