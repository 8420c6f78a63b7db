"""Lays the drive out on the screen, and plays its sound."""

from collections.abc import Callable, Sequence
from pathlib import Path

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.scenes.drive import billboard
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.map_cards import MapCards
from anywheel_renderer.scenes.drive.map_drop import MapDrop
from anywheel_renderer.scenes.drive.open_day import OpenDay
from anywheel_renderer.scenes.drive.pane import Pane, split
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.scenes.drive.tasks.card import draw_on_screen
from anywheel_renderer.scenes.drive.vr_view import VrView
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.overlay import MARGIN, is_called
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.xr.headset import Headset
from anywheel_renderer.sound.mix import Level
from anywheel_renderer.sound.speaker import Speaker

_CONTROLS = (
    ("left right", "drive.steer"),
    ("up", "drive.throttle"),
    ("down", "drive.brake"),
    ("handbrake", "drive.handbrake"),
    ("c", "drive.camera"),
    ("r", "drive.recover"),
)
_PANE_POINTS = (640, 480)
_CARD_WIDTH = 176
_SET_OFF_M = 3.0


class DriveView(View):
    shows_legend = False

    def __init__(
        self,
        gpu: Gpu,
        headset: Headset,
        drive: Drive,
        camera: str,
        *,
        audible: bool = False,
        vignette: bool = True,
        on_camera: Callable[[str], None] = lambda _: None,
        drop: MapDrop | None = None,
    ) -> None:
        """`on_camera` is told on each frame which camera the first seat is using."""
        self._drive, self._headset, self._on_camera = drive, headset, on_camera
        self._picture = picture = Picture(gpu, drive)
        self._panes = [
            Pane(drive, picture, car, chasing=camera == "chase" or (camera == "vr" and car.driver.seat > 0))
            for car in picture.cars
        ]
        self.labels_inputs = drive.open_day is not None or len(self._panes) > 1
        self.hints = drive.task is None
        self._card = JoinCard(gpu)
        self._drop = drop
        self._map_cards = MapCards(drive.world, drop, greets=self.live and not (drive.task or drive.open_day))
        self._soundtracks = [Soundtrack(drive.spec.engine) for _ in picture.cars]
        self._speaker = Speaker(self._soundtracks[0].sounds) if audible else None
        self._vr = VrView(gpu, headset, picture, vignette=vignette)
        if camera == "vr":
            self._vr.start(explain=True)

    def controls(self) -> Sequence[tuple[str, str]]:
        return _CONTROLS

    def next_camera(self) -> None:
        """For the first seat: VR, cockpit, chase. Without a headset, VR is skipped."""
        if self._headset.active:
            self._headset.stop()
            return
        self._panes[0].switch_camera()
        if not self._panes[0].chasing:
            self._vr.start(explain=False)

    def drop(self, path: Path) -> None:
        if self._drop:
            self._drop.offer(path)

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()

    def draw(self, frame: Frame) -> None:
        self._on_camera("vr" if self._headset.active else "chase" if self._panes[0].chasing else "cockpit")
        self._picture.update(frame)
        self._card.update(frame.hub_info)
        self._vr.follow_seat(frame.reading)
        for pane in self._panes[1:]:
            if frame.reading.seat(pane.car.driver.seat).presses.get("camera"):
                pane.switch_camera()
        open_day, whole = self._drive.open_day, (0, 0, *frame.target.size)
        frame.target.begin()
        if open_day and open_day.attracting and not self._headset.stereo:
            self._panes[-1].draw(frame, whole, from_outside=True)
            frame.hud.begin(frame.target.size)
            laps = open_day.best_laps.laps if self._drive.world.timed else None
            billboard.draw_invitation(frame.hud, self._card, frame.reading, laps, len(self._panes))
        else:
            viewports = split(frame.target.size, len(self._panes))
            for pane, viewport in zip(self._panes, viewports, strict=False):
                self._draw_pane(frame, pane, viewport)
            frame.target.select(whole)
            frame.hud.begin(frame.target.size)
            if open_day:
                self._draw_open_day(frame, open_day)
            elif self._drive.task:
                if not self._headset.stereo:
                    draw_on_screen(frame.hud, self._drive.task, frame.reading.seat(0).kind)
            else:
                billboard.draw_queue(frame.hud, frame.reading, frame.hud.height - 76)
                if frame.help_open or self._panes[0].car.state.distance_m < _SET_OFF_M:
                    self._card.draw(frame.hud, frame.hud.width - MARGIN - _CARD_WIDTH, 142, _CARD_WIDTH)
        self._map_cards.draw(frame.hud, frame.elapsed_s)
        self._play()

    def _draw_pane(self, frame: Frame, pane: Pane, viewport: Viewport) -> None:
        hud, driver, open_day = frame.hud, pane.car.driver, self._drive.open_day
        if self._headset.stereo and pane.car is self._vr.car:
            self._vr.draw(frame, self._headset.stereo, viewport)
        else:
            pane.draw(frame, viewport)
        if len(self._panes) > 1:
            hud.begin(viewport[2:], _PANE_POINTS)
        else:
            hud.begin(viewport[2:])
        if open_day and not open_day.is_driven(driver.seat):
            on_left = len(self._panes) > 1 and viewport[0] == 0
            billboard.draw_free_seat(hud, self._card, frame.reading, driver.seat, on_left=on_left)
        else:
            self._picture.instruments.draw(hud, driver, pane.car.state, in_cockpit=not pane.chasing)
            if is_called(seat := frame.reading.seat(driver.seat)) and not self._drive.task:
                billboard.draw_call(hud, seat, hud.width / 2, hud.height / 2)
        if self.labels_inputs:
            billboard.draw_seat_label(hud, frame.reading, driver.seat)
        if not self._drive.task:
            billboard.draw_turn(hud, frame.reading, driver.seat)
        hud.flush()

    def _draw_open_day(self, frame: Frame, open_day: OpenDay) -> None:
        """Where it hides least: in the spare quarter, on the dividing line, or at the side.

        The code is drawn last, so that nothing can cover it.
        """
        hud, laps, seats = frame.hud, open_day.best_laps.laps, len(self._panes)
        draw_laps = billboard.draw_best_laps if self._drive.world.timed else lambda *_: None
        if seats == 3:
            x, y = hud.width / 2 + 2 * MARGIN, hud.height / 2 + 2 * MARGIN
            draw_laps(hud, laps[:8], x, y, hud.width / 2 - 5 * MARGIN - 210, 20)
            billboard.draw_queue(hud, frame.reading, hud.height - 22, hud.width * 0.75)
            self._card.draw(hud, hud.width - 2 * MARGIN - 210, y - MARGIN, 210)
        elif seats == 1:
            draw_laps(hud, laps[:5], MARGIN, 90, 230, 17)
            billboard.draw_queue(hud, frame.reading, hud.height - 76)
            self._card.draw(hud, hud.width - MARGIN - _CARD_WIDTH, 300, _CARD_WIDTH)
        else:
            top = hud.height * (0.19 if seats == 2 else 0.11)
            draw_laps(hud, laps[:3], hud.width / 2 - 100, top, 200, 15)
            billboard.draw_queue(hud, frame.reading, top + 126)
            if all(open_day.is_driven(seat) or is_called(frame.reading.seat(seat)) for seat in range(seats)):
                self._card.draw(hud, hud.width / 2 - 65, hud.height * (0.42 if seats == 2 else 0.61), 130)

    def _play(self) -> None:
        """The engine of the first car that someone drives, and every car's crashes."""
        if self._speaker:
            open_day, cars = self._drive.open_day, self._picture.cars
            heard = next((seat for seat in range(len(cars)) if open_day and open_day.is_driven(seat)), 0)
            cones = self._drive.simulation.cones_hit
            blows: dict[str, Level] = {}
            for seat, track in enumerate(self._soundtracks):
                blows |= track.blows(cars[seat].state, cones if seat == 0 else 0)
            self._speaker.play(self._soundtracks[heard].loops(cars[heard].state), blows)
