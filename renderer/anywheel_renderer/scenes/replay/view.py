"""The drive's own picture, with a timeline over it."""

from collections.abc import Sequence
from dataclasses import replace

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, BAD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.instruments import ALL_SHOWN, Switches
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.playhead import Playhead, position_text
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.shell.overlay import MARGIN, help_rows
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.widgets import draw_bar
from anywheel_renderer.shell.xr.headset import Headset

_LEGEND = (
    ("space", "replay.pause"),
    ("left right", "replay.skip"),
    ("up down", "replay.speed"),
    ("c", "replay.camera"),
    ("f1", "help.title"),
)
_HELP = (
    *_LEGEND[:3],
    (", .", "replay.nudge"),
    ("home end", "replay.ends"),
    ("click", "replay.click"),
    ("c", "drive.camera"),
)
_BESIDE_DIALS = 190
_HEIGHT = 88
_PADDING = 18
_MOST_MARKS = 200


class ReplayView(DriveView):
    live = False

    def __init__(
        self,
        gpu: Gpu,
        headset: Headset,
        feed: Playback,
        camera: str,
        *,
        tape: Tape,
        playhead: Playhead,
        audible: bool,
        vignette: bool,
        shared: bool,
        shown: Switches = ALL_SHOWN,
    ) -> None:
        super().__init__(
            gpu, headset, feed, camera, audible=audible, vignette=vignette, shared=shared, shown=shown
        )
        self._playhead, self._rerun = playhead, feed.rerun
        self._tape = tape
        self._has_own_strip = len(feed.state.seated) > 1 or feed.state.display.course is not None
        """Several seats or a race leave the timeline no room over the picture."""
        self._marks: set[float] = set()
        self._marked = (0, 0)
        self._bar = (0.0, 0.0, 0.0, 0.0)
        """Its left, top, right and bottom, as shares of the picture."""

    def controls(self) -> Sequence[tuple[str, str]]:
        return _HELP

    def click(self, x: float, y: float) -> None:
        left, top, right, bottom = self._bar
        if top < y < bottom and left - 0.01 < x < right + 0.01:
            self._playhead.seek((x - left) / (right - left) * self._playhead.length_s)

    def draw(self, frame: Frame) -> None:
        super().draw(replace(frame, elapsed_s=frame.elapsed_s * self._playhead.speed))
        hud = frame.hud
        if self._has_own_strip:
            hud.flush()
            frame.target.select((0, 0, *frame.target.size))
            hud.begin(frame.target.size)
            width = min(hud.width - 2 * MARGIN, 860)
            x, y = (hud.width - width) / 2, hud.height - _HEIGHT
            hud.panel(-2, y - 1, hud.width + 4, _HEIGHT + 3, (*PANEL[:3], 255), 0)
        else:
            width = min(hud.width - 2 * _BESIDE_DIALS, 860)
            x, y = (hud.width - width) / 2, hud.height - MARGIN - _HEIGHT
            hud.panel(x, y, width, _HEIGHT)
        left, right = x + _PADDING, x + width - _PADDING
        self._draw_status(hud, left, right, y + 20)
        self._draw_bar(hud, left, right, y + 45)
        _draw_legend(hud, left, right, y + 70)

    def _stage(self, frame: Frame) -> Viewport:
        width, height = frame.target.size
        frame.hud.begin(frame.target.size)
        strip = int(height * _HEIGHT / frame.hud.height) if self._has_own_strip else 0
        return 0, strip, width, height - strip

    def _draw_status(self, hud: Hud, left: float, right: float, y: float) -> None:
        head = self._playhead
        state = "replay.at_end" if head.at_end else "replay.paused" if head.paused else "replay.playing"
        hud.text(left, y, say(state) + (f"  \u00d7{head.speed:g}" if head.speed != 1 else ""), 17, ACCENT)
        if self._rerun.disagreement:
            hud.text((left + right) / 2, y, say("replay.from_checkpoints"), 15, MUTED, "centre")
        hud.text(
            right, y, f"{position_text(head.time_s)} / {position_text(head.length_s)}", 17, WHITE, "right"
        )

    def _draw_bar(self, hud: Hud, left: float, right: float, y: float) -> None:
        played = (right - left) * self._playhead.time_s / self._playhead.length_s
        draw_bar(hud, left, y - 3, right - left, max(played, 6) / (right - left))
        for share in self._blow_marks():
            hud.panel(left + (right - left) * share - 1.5, y - 8, 3, 16, BAD, 1)
        hud.dot(left + played, y, 8, WHITE)
        self._bar = (left / hud.width, (y - 16) / hud.height, right / hud.width, (y + 16) / hud.height)

    def _blow_marks(self) -> set[float]:
        """Where a car crashed or hit a cone, as shares of the drive. More come as a long tape is read."""
        tape, (count, steps) = self._tape, self._marked
        if steps != tape.steps:
            self._marks, count = set(), 0
        self._marks.update(round(at / tape.steps * _MOST_MARKS) / _MOST_MARKS for at in tape.blows[count:])
        self._marked = len(tape.blows), tape.steps
        return self._marks

    def _play(self) -> None:
        """A speaker that is left alone falls silent."""
        if self._playhead.playing:
            super()._play()


def _draw_legend(hud: Hud, left: float, right: float, y: float) -> None:
    rows = help_rows(_LEGEND, {})
    widths = [hud.measure(keys, 15) + hud.measure(does, 15) + 7 for keys, does in rows]
    gap = (right - left - sum(widths)) / (len(rows) - 1)
    for (keys, does), width in zip(rows, widths, strict=True):
        hud.text(left, y, keys, 15, ACCENT)
        hud.text(left + width, y, does, 15, WHITE, "right")
        left += width + gap
