"""The headset as a scene sees it. It may be absent, and may go away at any moment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from anywheel_protocol import HandPose
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu, Stopwatch
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.seat_feed import SeatFeed
from anywheel_renderer.shell.xr.governor import STEPS, Governor
from anywheel_renderer.shell.xr.library import NoHeadset, load_library
from anywheel_renderer.shell.xr.tracking import Hand, head_of, to_seat

if TYPE_CHECKING:
    from anywheel_renderer.shell.xr.session import Session

_KIND = "xr"
_SETTLING_FRAMES = 3  # a new origin takes effect a moment after it is announced


@dataclass(frozen=True)
class Stereo:
    """What to draw for one frame of the headset."""

    eyes: list[Camera]
    """Left and right, in the seat's frame."""
    hands: dict[str, HandPose]
    """In the wheel's frame. Empty without the focus."""
    pressed: set[str]
    """The buttons that went down on this frame."""
    size: tuple[int, int]
    detail: float


class Headset:
    def __init__(self, gpu: Gpu, link: SeatFeed, tell: Callable[[str], None], *, has_window: bool) -> None:
        """`tell` gives the user one line."""
        self._gpu, self._link, self._tell, self._has_window = gpu, link, tell, has_window
        self.in_xr = Stopwatch()
        self.stereo: Stereo | None = None
        self._session: Session | None = None
        self._to_seat = self._seat_to_wheel = IDENTITY
        self._rim_m = 0.0
        self._governor = Governor()
        self._recentre_frames = 0
        self._down: set[str] = set()
        self._in_frame = self._sending = False
        self._frames = self._steered_frames = self._fresh_frames = self._pulses = 0

    @property
    def active(self) -> bool:
        return self._session is not None

    @property
    def source(self) -> str:
        """The hub's name for our hands."""
        return self._link.source(_KIND)

    def start(self, seat_to_wheel: Array, rim_m: float, *, explain: bool) -> bool:
        self._seat_to_wheel, self._rim_m = seat_to_wheel, rim_m
        try:
            if not self._has_window:
                raise NoHeadset(say("vr.no_window"))
            load_library()
            from anywheel_renderer.shell.xr.session import Session

            self._session = Session(self._gpu, self.in_xr)
        except NoHeadset as reason:
            if explain:
                self._tell(str(reason))
        return self.active

    def stop(self) -> None:
        self._let_go()
        if self._session is not None:
            self._session.close()
        self._session, self.stereo, self._in_frame = None, None, False

    def begin_frame(self) -> None:
        """Wait for the headset, set `stereo`, and send the hands to the hub."""
        self.stereo = None
        if (session := self._session) is None:
            return
        try:
            last_shown = session.display_time
            self._in_frame = session.begin_frame()
            eyes = session.eyes() if self._in_frame else None
            hands = session.hands() if self._in_frame else None
            if eyes is None or hands is None:
                self._let_go()
            if eyes is not None:
                if hands is not None:  # out of focus, runtimes hold frames back on purpose
                    self._governor.frame((session.display_time - last_shown) / 1e9, session.period_s)
                self.stereo = self._seen_from_seat(session, eyes, hands or {})
        except NoHeadset as reason:
            self._fall_back(reason)

    def show(self, eye: int, target: Target) -> None:
        if self._session is not None:
            try:
                self._session.show(eye, target)
            except NoHeadset as reason:
                self._fall_back(reason)

    def end_frame(self) -> None:
        if self._session is None or not self._in_frame:
            return
        self._in_frame = False
        self._frames += self.stereo is not None
        for seat in self._link.reading.seats:
            if self._sending and seat.source == self.source:
                self._steered_frames += 1
                self._fresh_frames += self._link.is_newest(seat)
        try:
            self._session.end_frame()
        except NoHeadset as reason:
            self._fall_back(reason)

    def pulse(self, sides: Iterable[str], strength: float, seconds: float) -> None:
        for side in sides:
            if self._session is not None:
                self._pulses += 1
                try:
                    self._session.pulse(side, strength, seconds)
                except NoHeadset as reason:
                    self._fall_back(reason)

    def stats(self) -> dict[str, object]:
        return {
            "xr_frames": self._frames,
            "xr_fresh_fraction": round(self._fresh_frames / max(self._steered_frames, 1), 4),
            "xr_pulses": self._pulses,
            "xr_resolution": STEPS[self._governor.step][0],
        }

    def _seen_from_seat(self, session: "Session", eyes: list[Camera], hands: dict[str, Hand]) -> Stereo:
        down = {button for hand in hands.values() for button in hand.buttons}
        pressed, self._down = down - self._down, down
        if session.origin_moved or "recentre" in pressed:
            session.origin_moved, self._recentre_frames = False, _SETTLING_FRAMES
        if self._recentre_frames:
            self._to_seat = to_seat(head_of(eyes))
            self._recentre_frames -= bool(hands)  # it goes on until someone is there, and has the focus
            # The wheel is moving under the hands. Unseen, they keep hold without turning it.
            hands = {side: replace(hand, pose=None) for side, hand in hands.items()}
        to_wheel = self._seat_to_wheel.dot(self._to_seat)
        poses = {side: hand.seen_from(to_wheel) for side, hand in hands.items()}
        if poses:
            self._sending = True
            self._link.forward(_KIND, rim_m=self._rim_m, held=sorted(down & {"action"}), **poses)
        scale, detail = STEPS[self._governor.step]
        size = (round(session.eye_size[0] * scale), round(session.eye_size[1] * scale))
        return Stereo([eye.carried(self._to_seat) for eye in eyes], poses, pressed, size, detail)

    def _let_go(self) -> None:
        """Sends a sample with no hands, which makes the controls neutral at once."""
        if self._sending:
            self._sending = False
            self._link.forward(_KIND)

    def _fall_back(self, reason: NoHeadset) -> None:
        self.stop()
        self._tell(str(reason))
