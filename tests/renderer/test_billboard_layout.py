"""In a split screen, nothing that is for onlookers covers a driver's instruments."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from anywheel_protocol import Reading
from anywheel_renderer.best_laps import Lap
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.scenes.drive import billboard
from anywheel_renderer.scenes.drive.billboard_layout import billboard_layout
from anywheel_renderer.scenes.drive.instruments import ALL_SHOWN, Instruments
from anywheel_renderer.scenes.drive.pane import PANE_POINTS, split
from anywheel_renderer.shell.join_card import JoinCard
from tests.rigs.racers import seat_state


class Boxes(Hud):
    """Notes its panels, dials and maps, in pixels from the top left of the screen."""

    def start(self, viewport, screen_height, *points):
        x, y, width, height = viewport
        self.begin((width, height), *points)
        self._corner, self._pixels_per_point = (x, screen_height - y - height), width / self.width
        self.boxes = []

    def panel(self, x, y, width, height, *_):
        (left, top), k = self._corner, self._pixels_per_point
        self.boxes.append((left + k * x, top + k * y, left + k * (x + width), top + k * (y + height)))

    def dot(self, x, y, radius, *_):
        self.panel(x - radius, y - radius, 2 * radius, 2 * radius)

    porthole = dot


@pytest.mark.parametrize("size", [(960, 540), (1024, 768)])
@pytest.mark.parametrize("panes", range(1, 9))
def test_the_best_laps_the_queue_and_the_code_touch_no_instrument(gpu, proving_ground, size, panes):
    state, hud = Drive(proving_ground).state(), Boxes(gpu)
    car = state.seated[0]
    car = replace(car, laps=car.laps._replace(times_s=(61.0,)))
    seats = [seat_state(seat, "Wilhelmina") for seat in range(panes)]
    reading = Reading(True, seats=seats, queue=[SimpleNamespace(name="W" * 24, short_name="", away=False)])
    instruments, taken = Instruments(gpu, state.world, ALL_SHOWN), []
    for seat, viewport in enumerate(split(size, panes)[:panes]):
        hud.start(viewport, size[1], *[PANE_POINTS] * (panes > 1))
        instruments.draw(hud, state, car, in_cockpit=False, live=False)
        billboard.draw_seat_label(hud, reading, seat)
        taken += hud.boxes
    hud.start((0, 0, *size), size[1])
    layout = billboard_layout(hud, panes, shared=False, has_laps=True)
    billboard.draw_best_laps(hud, [Lap("Fox", 61.0, "2026-01-01")] * layout.rows, *layout.laps)
    billboard.draw_queue(hud, reading, *layout.queue)
    hud.panel(*layout.code, JoinCard.height(layout.code[2]))
    touching = [
        (name, a, b)
        for k, (name, a) in enumerate(zip(("laps", "queue", "code"), hud.boxes, strict=True))
        for b in (*taken, *hud.boxes[:k])
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]
    assert touching == []
