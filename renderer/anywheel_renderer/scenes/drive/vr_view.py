"""The drive in a headset: both eyes, the hands on the wheel, and a mirror of it on the screen."""

import textwrap
from collections.abc import Sequence
from functools import cached_property

from anywheel_protocol import Reading
from anywheel_renderer.drive.display import Card
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking, rigid_inverse
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, Hud
from anywheel_renderer.graphics.panel import Panel
from anywheel_renderer.graphics.scenery import Visible
from anywheel_renderer.graphics.target import Target, Viewport
from anywheel_renderer.graphics.vignette import Vignette
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.car import RIM_M
from anywheel_renderer.scenes.drive.comfort import Comfort
from anywheel_renderer.scenes.drive.hands import Hands
from anywheel_renderer.scenes.drive.headset_card import HeadsetCard
from anywheel_renderer.scenes.drive.picture import Picture, ShownCar
from anywheel_renderer.scenes.drive.racing.headset import race_card
from anywheel_renderer.scenes.drive.stimulus import draw_stimulus_in_eye
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.xr.headset import Headset, Stereo
from anywheel_renderer.shell.xr.tracking import SIDES, Covering, head_of

_CARD_SIZE_M = (0.36, 0.2)
_CARD_POINTS = (504, 280)
_HELP = ("grab", "pedals", "action", "recentre", "help")
_UNDER_WAY_MPS = 3.0


class VrView:
    """What only a headset needs is made when it is first used."""

    def __init__(self, gpu: Gpu, headset: Headset, picture: Picture, *, vignette: bool, live: bool) -> None:
        self._gpu, self._headset, self._picture, self._live = gpu, headset, picture, live
        self._ride_in(picture.seated[0])
        self._comfort, self._covering = Comfort(vignette=vignette), Covering()
        self._target: Target | None = None
        self._detail = 1.0
        self._holding: Sequence[str] = ()
        self._at_stop = self._screen_help = False
        self._help = self._greeting = True
        self._on_card: str | None = None

    def _ride_in(self, car: ShownCar) -> None:
        x, y, z = car.model.eye
        self.car, self._seat = car, looking((x, y, z), (x + 1, y, z))
        self._collisions = car.state.collisions

    @cached_property
    def _sight(self) -> Visible:
        return self._picture.landscape.sight()

    @cached_property
    def _hands(self) -> Hands:
        return Hands(self._gpu)

    @cached_property
    def _vignette_layer(self) -> Vignette:
        return Vignette(self._gpu)

    @cached_property
    def _card(self) -> Panel:
        """It hangs over the middle of the dashboard, clear of the road ahead."""
        x, y, z = self.car.model.eye
        at = (x + 0.6, y - 0.41, z - 0.06)
        return Panel(self._gpu, looking(at, (at[0] + 0.6, at[1] - 0.33, at[2])), _CARD_SIZE_M, 768)

    @cached_property
    def _mode_card(self) -> HeadsetCard:
        return HeadsetCard(self._gpu, self.car.model.eye)

    def start(self, *, explain: bool) -> None:
        self._comfort.cut()
        self._collisions = self.car.state.collisions
        self._headset.start(rigid_inverse(self.car.model.wheel_frame) @ self._seat, RIM_M, explain=explain)

    def follow_seat(self, reading: Reading) -> None:
        """The headset rides in the car that its hands last drove, and at first in the first."""
        for car in self._picture.seated:
            if car is not self.car and reading.seat(car.seat).source == self._headset.source:
                self._ride_in(car)
                self._comfort.cut()

    def draw(self, frame: Frame, stereo: Stereo, viewport: Viewport) -> None:
        picture, car = self._picture, self.car
        seat = frame.reading.seat(car.seat)
        if car.jumped:
            self._comfort.cut()
        to_world = self._comfort.steadied(car.to_world, car.state, frame.elapsed_s)
        from_seat = to_world.dot(self._seat)
        eyes = [eye.carried(from_seat) for eye in stereo.eyes]
        both = self._covering.of(eyes)
        raw = seat.raw if seat.source == self._headset.source else {}
        wheel_deg, holding = raw.get("wheel_deg", car.state.steering_wheel_deg), raw.get("hands", ())

        picture.cast_shadows(both, self._sight)
        items = self._hands.items(to_world.dot(car.model.wheel_frame), stereo.hands, holding, wheel_deg)
        items += [car.shade(), *picture.outside(both, without=car)]
        items += picture.inside(frame, car, to_world, wheel_deg)
        if self._update_card(frame, stereo):
            items.append(self._card.item(to_world))
        display = picture.state.display
        message = Card(display.notice) if display.scenario and display.notice else None
        if card := display.card or race_card(display, self.car.seat) or message:
            items.append(self._mode_card.item(frame.hud, card, to_world))
        target = self._fit(stereo)
        self._sight.look(both)
        for index, eye in enumerate(eyes):
            target.begin()
            picture.draw(eye, self._sight, items)
            self._vignette_layer.draw(eye, self._comfort.fade, self._comfort.vignette)
            if picture.state.task and picture.state.task.stimulus:
                draw_stimulus_in_eye(frame.hud, target.size, eye, head_of(eyes))
            target.resolve()
            self._headset.show(index, target)
        self._feel(holding, raw.get("at_stop", False))
        self._mirror(frame, viewport, target, eyes[-1])

    def _fit(self, stereo: Stereo) -> Target:
        if self._target is None or self._target.size != stereo.size:
            self._target = Target(self._gpu, stereo.size, most_samples=4)
            self._gpu.context.gc()
        if self._detail != stereo.detail:
            self._detail = stereo.detail
            self._sight.set_reach(self._gpu.quality.reach * stereo.detail)
        return self._target

    def _feel(self, holding: Sequence[str], at_stop: bool) -> None:
        headset, state = self._headset, self.car.state
        headset.pulse([side for side in holding if side not in self._holding], 0.35, 0.03)
        if at_stop and not self._at_stop:
            headset.pulse(holding, 0.8, 0.06)
        if state.collisions > self._collisions:
            headset.pulse(SIDES, min(0.4 + state.impact / 10, 1.0), 0.2)
        self._holding, self._at_stop, self._collisions = holding, at_stop, state.collisions

    def _update_card(self, frame: Frame, stereo: Stereo) -> bool:
        """The help greets the driver until the car is under way. Returns whether the card shows."""
        if "help" in stereo.pressed or frame.help_open != self._screen_help:
            self._help, self._greeting, self._screen_help = not self._help, False, frame.help_open
        if self._greeting and abs(self.car.state.speed_mps) > _UNDER_WAY_MPS:
            self._help = self._greeting = False
        wanted = "stuck" if self._live and self.car.state.needs_reset else "help" if self._help else None
        if wanted and wanted != self._on_card:
            self._on_card = wanted
            with self._card.repaint(frame.hud, _CARD_POINTS):
                (_paint_help if wanted == "help" else _paint_stuck)(frame.hud)
        return wanted is not None

    def _mirror(self, frame: Frame, viewport: Viewport, target: Target, eye: Camera) -> None:
        """As much of one eye's picture as fills the window, from a little below the horizon."""
        frame.target.select(viewport)
        frame.hud.begin(viewport[2:])
        left, right, bottom, top = eye.tangents
        wide = (right - left) / (top - bottom) * viewport[3] / viewport[2]
        across, up = min(1 / wide, 1.0), min(wide, 1.0)
        middle = min(max((-0.15 - bottom) / (top - bottom), up / 2), 1 - up / 2)
        frame.hud.picture(
            (0, 0, frame.hud.width, frame.hud.height), target.texture, (0.5, middle), (across, up)
        )
        frame.hud.flush()


def _paint_help(hud: Hud) -> None:
    hud.text(hud.width / 2, 34, say("help.title"), 34, align="centre", face="display")
    for row, name in enumerate(_HELP):
        hud.text(200, 88 + 40 * row, say(f"vr.{name}_control"), 23, ACCENT, "right")
        hud.text(218, 88 + 40 * row, say(f"vr.{name}"), 23)


def _paint_stuck(hud: Hud) -> None:
    lines = textwrap.wrap(say("vr.stuck"), 24)
    for row, line in enumerate(lines):
        hud.text(hud.width / 2, hud.height / 2 + 50 * (row - (len(lines) - 1) / 2), line, 38, align="centre")
