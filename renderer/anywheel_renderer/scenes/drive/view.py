"""Lays the drive out on the screen, and plays its sound."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from anywheel_renderer.drive.display import Board, Heat
from anywheel_renderer.drive.state import StateFeed
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import BAD, Layer
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive import billboard
from anywheel_renderer.scenes.drive.billboard_layout import billboard_layout
from anywheel_renderer.scenes.drive.card import draw_on_screen
from anywheel_renderer.scenes.drive.heats_screen import HeatsScreen
from anywheel_renderer.scenes.drive.instruments import ALL_SHOWN, Switches
from anywheel_renderer.scenes.drive.map_cards import MapCards
from anywheel_renderer.scenes.drive.map_drop import MapDrop
from anywheel_renderer.scenes.drive.nearby_engines import NearbyEngines, head_turn, nearby_sounds, together
from anywheel_renderer.scenes.drive.pane import PANE_POINTS, Pane, split
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.scenes.drive.race_sounds import RaceSounds
from anywheel_renderer.scenes.drive.racing.standings import draw_driver, draw_spare_cell
from anywheel_renderer.scenes.drive.resting import Resting
from anywheel_renderer.scenes.drive.scenario_sounds import ScenarioSounds
from anywheel_renderer.scenes.drive.shared_view import SharedView
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.scenes.drive.stimulus import draw_stimulus
from anywheel_renderer.scenes.drive.viewpoint import Viewpoint
from anywheel_renderer.scenes.drive.vr_view import VrView
from anywheel_renderer.scenes.drive.winner_view import WinnerView
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.overlay import is_called
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.widgets import draw_notice
from anywheel_renderer.shell.xr.headset import Headset
from anywheel_renderer.sound.mix import Mix, Sounds
from anywheel_renderer.sound.speaker import Speaker

CONTROLS = (
    ("left right", "drive.steer"),
    ("up", "drive.throttle"),
    ("down", "drive.brake"),
    ("handbrake", "drive.handbrake"),
    ("c", "drive.camera"),
    ("r", "drive.recover"),
)
_SET_OFF_M = 3.0
_MIX_EVERY_S = 0.015  # the speaker takes a mix 60 times a second
_NEARBY_EVERY_S = 0.04  # their volumes glide in between


class DriveView(View):
    shows_legend = False

    def __init__(
        self,
        gpu: Gpu,
        headset: Headset,
        feed: StateFeed,
        camera: str,
        *,
        audible: bool = False,
        vignette: bool = True,
        shared: bool = False,
        shown: Switches = ALL_SHOWN,
        on_viewpoint: Callable[[Viewpoint], None] | None = None,
        drop: MapDrop | None = None,
    ) -> None:
        """`on_viewpoint` is told on each frame how the first seat's pane was drawn.

        If `shared`, all the seats have one picture in the place of a pane each.
        """
        self._headset, self._shown, self._on_viewpoint = headset, shown, on_viewpoint
        self._gpu, self._feed, self._vignette = gpu, feed, vignette
        seats = range(len(feed.state.seated))
        picture = self._load([camera == "chase" or (camera == "vr" and seat > 0) for seat in seats], shared)
        state, display = picture.state, picture.state.display
        self._labels_seats = bool(display.board or display.course) or len(self._panes) > 1
        self.labels_inputs = self._labels_seats or not shown.device
        is_casual = not (display.undisturbed or display.heat or display.race)
        self.hints = is_casual and len(self._panes) == 1  # more seats have instruments in its place
        self._card = JoinCard(gpu)
        self._heats = HeatsScreen(self._card, len(self._panes))
        self._drop = drop
        self._map_cards = MapCards(state.world, drop, greets=self.live and is_casual and not display.board)
        self._soundtracks = [Soundtrack(state.seated[0].profile.car.engine) for _ in picture.seated]
        self._race_sounds = RaceSounds(for_rivals=display.heat is None)
        self._scenario_sounds = ScenarioSounds()
        self._nearby, self._nearby_s, self._mixed_s = NearbyEngines(), -math.inf, -math.inf
        self._mix: Mix = {}
        self._nearby_mix: Mix = {}
        self._speaker = Speaker(self._sounds) if audible else None
        if camera == "vr":
            self._vr.start(explain=True)

    def _load(self, chasing: Sequence[bool], shared: bool) -> Picture:
        """The picture, and every camera on it."""
        self._picture = picture = Picture(self._gpu, self._feed, self._shown)
        detail = 1.0 if len(picture.seated) == 1 else 0.6 if len(picture.seated) <= 4 else 0.45
        self._panes = [Pane(picture, car, chasing=chasing[car.seat], detail=detail) for car in picture.seated]
        self._pane_layers = Resting[list[Layer]](self._gpu.quality)
        self._race_layer = Resting[Layer](self._gpu.quality)
        self._shared = SharedView(picture) if shared else None
        self._winner = WinnerView(picture)
        self._vr = VrView(self._gpu, self._headset, picture, vignette=self._vignette, live=self.live)
        return picture

    def controls(self) -> Sequence[tuple[str, str]]:
        return CONTROLS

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
        if not self._picture.atmosphere.can_show(self._feed.state.weather):
            self._load([pane.chasing for pane in self._panes], self._shared is not None)
        self._picture.update(frame)
        self._card.update(frame.hub_info)
        self._vr.follow_seat(frame.reading)
        for pane in self._panes[1:]:
            if frame.reading.seat(pane.car.seat).presses.get("camera"):
                pane.switch_camera()
        state, whole = self._picture.state, self._stage(frame)
        board = state.display.board
        fills_screen = len(self._panes) == 1 and whole[2:] == frame.target.size
        frame.target.begin(covered=fills_screen and not (state.display.heat or self._headset.stereo))
        if heat := state.display.heat:
            self._draw_heat(frame, heat)
        elif board and not any(board.driven) and not self._headset.stereo:
            self._panes[-1].draw(frame, whole, from_outside=True)
            frame.hud.begin(whole[2:])
            laps = board.best_laps if state.world.timed else None
            billboard.draw_invitation(frame.hud, self._card, frame.reading, laps, len(self._panes))
        else:
            self._draw_cars(frame, whole)
            if len(self._panes) > 1:
                frame.target.select(whole)
            frame.hud.begin(whole[2:])
            if not self._headset.stereo:
                draw_on_screen(frame.hud, state.display)
                if state.task and state.task.stimulus:
                    draw_stimulus(frame.hud)
            if not self._shown.device and frame.reading.seat(0).status != "live":
                draw_notice(frame.hud, say("trial.no_device"), frame.hud.height - 50, BAD, 19)
            if not (state.display.undisturbed or state.display.race):
                self._draw_billboard(frame, board)
        under_way = bool(state.display.race)
        for pane in self._panes:
            under_way |= pane.car.state.distance_m > _SET_OFF_M
        self._map_cards.draw(frame.hud, frame.elapsed_s, under_way=under_way)
        self._play()

    def _stage(self, frame: Frame) -> Viewport:
        """The part of the screen that the drive has."""
        return 0, 0, *frame.target.size

    def _draw_heat(self, frame: Frame, heat: Heat) -> None:
        room = 0, 0, *self._heats.room(frame, heat)
        if heat.calling and not self._headset.stereo:
            self._panes[-1].draw(frame, room, from_outside=True)
        else:
            self._draw_cars(frame, room)
        self._heats.draw(frame, heat)

    def _draw_cars(self, frame: Frame, whole: Viewport) -> None:
        """The winner's moment, the shared picture, or a pane for each seat."""
        size, state = whole[2:], self._picture.state
        race = state.display.race
        if race and race.phase == "lobby" and not self._headset.stereo:
            self._panes[-1].draw(frame, whole, from_outside=True)
        elif self._winner.is_due and not self._headset.stereo:
            self._winner.draw(frame, whole)
        elif self._shared and not self._headset.stereo:
            self._shared.draw(frame, whole)
        elif len(self._panes) == 1:
            self._draw_panes(frame, [whole])
        else:
            cells = [(whole[0] + x, whole[1] + y, w, h) for x, y, w, h in split(size, len(self._panes))]
            self._draw_panes(frame, cells)
            if race and len(cells) > len(self._panes):
                frame.target.select(cells[-1])
                draw_spare_cell(frame.hud, race, cells[-1][2:])
        if race:
            frame.target.select(whole)
            frame.hud.begin(size)
            shared = bool(self._shared) and not self._headset.stereo
            lay_out = partial(self._over_race, frame, shared=shared)
            frame.hud.show(self._race_layer.layers(frame.hud, state, (size, shared), lay_out))

    def _over_race(self, frame: Frame, *, shared: bool) -> Layer:
        picture = self._picture
        picture.instruments.race.draw_over(frame.hud, picture.state, frame.reading, self._card, shared=shared)
        return frame.hud.take()

    def _draw_panes(self, frame: Frame, cells: Sequence[Viewport]) -> None:
        """Every pane is worked out before any is drawn, which keeps Python's code in the caches."""
        stereo, panes = self._headset.stereo, list(zip(self._panes, cells, strict=False))
        shots, layout = [], []
        for pane, cell in panes:
            shots.append(None if stereo and pane.car is self._vr.car else pane.aim(frame, cell))
            layout.append((cell, pane.chasing))
        layers = self._pane_layers.layers(
            frame.hud,
            self._picture.state,
            layout,
            lambda: [self._instruments(frame, pane, cell) for pane, cell in panes],
        )
        for (pane, cell), shot, layer in zip(panes, shots, layers, strict=True):
            if shot:
                pane.show(frame, shot)
            elif stereo:
                self._vr.draw(frame, stereo, cell)
            frame.hud.show(layer)
        if self._on_viewpoint:
            if shot := shots[0]:
                seen = shot.viewpoint()
                self._on_viewpoint(seen._replace(camera="vr") if self._headset.active else seen)
            elif stereo:
                self._on_viewpoint(Viewpoint.of("vr", stereo.eyes[0], stereo.size))

    def _instruments(self, frame: Frame, pane: Pane, viewport: Viewport) -> Layer:
        hud, car, state = frame.hud, pane.car, self._picture.state
        board, undisturbed = state.display.board, state.display.undisturbed
        if len(self._panes) > 1:
            hud.begin(viewport[2:], PANE_POINTS)
        else:
            hud.begin(viewport[2:])
        if board and not board.driven[car.seat]:
            on_left = len(self._panes) > 1 and viewport[0] == 0
            billboard.draw_free_seat(hud, self._card, frame.reading, car.seat, on_left=on_left)
        else:
            self._picture.instruments.draw(hud, state, car.actor, in_cockpit=not pane.chasing, live=self.live)
            if is_called(seat := frame.reading.seat(car.seat)) and not (undisturbed or state.display.race):
                billboard.draw_call(hud, seat, hud.width / 2, hud.height / 2)
        if state.display.race:
            draw_driver(hud, state.display.race, frame.reading, car.seat)
        elif self._labels_seats and not state.display.heat:
            billboard.draw_seat_label(hud, frame.reading, car.seat)
        if not undisturbed:
            billboard.draw_turn(hud, frame.reading, car.seat)
        return hud.take()

    def _draw_billboard(self, frame: Frame, board: Board | None) -> None:
        """The code is drawn last, so that nothing can cover it."""
        hud, reading, panes = frame.hud, frame.reading, len(self._panes)
        is_at_start = self._panes[0].car.state.distance_m < _SET_OFF_M
        if not (board or reading.queue or panes > 1 or frame.help_open or is_at_start):
            return
        layout = billboard_layout(hud, panes, shared=bool(self._shared), has_laps=board is not None)
        seats = [reading.seat(seat) for seat in range(panes)]
        if board:
            if self._picture.state.world.timed:
                billboard.draw_best_laps(hud, board.best_laps[: layout.rows], *layout.laps)
            in_a_pane = not all(board.driven[it.seat] or is_called(it) for it in seats)
            shows_code = not (layout.code_hides_road and in_a_pane)
        else:
            has_room = layout.in_spare_cell or (panes > 1 and any(it.kind is None for it in seats))
            shows_code = has_room or frame.help_open or is_at_start
        billboard.draw_queue(hud, reading, *layout.queue)
        if shows_code:
            self._card.draw(hud, *layout.code)

    def _sounds(self) -> Sounds:
        car = self._soundtracks[0].sounds()
        blows = {**car.blows, **self._race_sounds.sounds(), **self._scenario_sounds.sounds()}
        return Sounds(car.loops, blows, nearby_sounds())

    def _play(self) -> None:
        """Every car's crashes are heard at once."""
        if self._speaker and not self._picture.state.display.paused:
            state, cars = self._picture.state, self._picture.seated
            cones = state.cones_hit
            blows = dict(self._race_sounds.blows(state.display.race))
            blows |= self._scenario_sounds.blows(state.display.scenario)
            for seat, track in enumerate(self._soundtracks):
                blows |= track.blows(cars[seat].state, cones if seat == 0 else 0)
            if not 0 < state.time_s - self._mixed_s < _MIX_EVERY_S:
                self._mixed_s, self._mix = state.time_s, self._loops()
            self._speaker.play(self._mix, blows)

    def _loops(self) -> Mix:
        """The first car that someone drives, and the engines round it."""
        state, stereo = self._picture.state, self._headset.stereo
        board, tunnels = state.display.board, self._picture.atmosphere.tunnels
        seat = board.driven.index(True) if board and any(board.driven) else 0
        car = self._picture.seated[seat]
        cover = float(tunnels.cover(car.to_world[None, :3, 3])[0]) if tunnels else 0.0
        own = self._soundtracks[seat].loops(car.state, state.weather.rain, cover)
        if abs(state.time_s - self._nearby_s) >= _NEARBY_EVERY_S:
            turn = head_turn(stereo.eyes[0]) if stereo else 0.0
            self._nearby_s, self._nearby_mix = state.time_s, self._nearby.loops(state, car.actor, turn)
        return together(own, self._nearby_mix)
