"""Runs a replay: take the keys, move the playhead, let the physics follow, draw."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial

from anywheel_plumbing.text import printable
from anywheel_renderer.graphics.gpu import thread_seconds
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.recording.header import this_release
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.playhead import Playhead, position_text
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.shell.loop import draw_frame
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.outputs import FrameLog
from anywheel_renderer.shell.pacing import LONGEST_FRAME_S
from anywheel_renderer.shell.screen import Screen

_SKIP_S = 5.0
_NUDGE_S = 0.05
_PHYSICS_SHARE = 0.3  # of a frame, so that catching up after a seek never holds the picture back
_PROGRESS_EVERY_S = 2.0


class Player:
    def __init__(self, options: ShellOptions, tape: Tape, playhead: Playhead, playback: Playback) -> None:
        self._options, self._tape, self._head = options, tape, playhead
        self._playback, self._rerun = playback, playback.rerun
        self._until_s = playhead.time_s + (options.seconds or math.inf)
        self.log = FrameLog()
        self._stopped = self._told = self._told_of_cut = False
        self._held: tuple[str, ...] = ()
        self._keys: dict[str, Callable[[], None]] = {
            "space": playhead.toggle,
            "left": partial(playhead.skip, -_SKIP_S),
            "right": partial(playhead.skip, _SKIP_S),
            "up": partial(playhead.change_speed, 1),
            "down": partial(playhead.change_speed, -1),
            "comma": partial(playhead.nudge, -_NUDGE_S),
            "period": partial(playhead.nudge, _NUDGE_S),
            "home": partial(playhead.seek, 0.0),
            "escape": partial(playhead.seek, 0.0),
            "end": partial(playhead.seek, math.inf),
        }
        self._follow_tape()

    @property
    def end_s(self) -> float:
        return min(self._until_s, self._tape.length_s)

    def stop(self, *_: object) -> None:
        self._stopped = True

    def watch(self, screen: Screen) -> None:
        """A window stays open at the end, unless `--seconds` is given."""
        options, head = self._options, self._head
        ends = options.headless or options.seconds is not None
        last = time.perf_counter()
        while not self._stopped:
            cpu_began = thread_seconds()
            self._take_events(screen)
            screen.headset.begin_frame()
            now = time.perf_counter()
            wall_s, last = min(now - last, LONGEST_FRAME_S), now
            elapsed_s = 1 / options.frame_rate if options.frame_rate else wall_s
            head.advance(elapsed_s)
            self._tape.read_on()  # a little on each frame, so that a seek seldom waits
            self._follow_tape()
            if ends and head.time_s >= self.end_s - 1e-9:
                head.time_s, self._stopped = self.end_s, True
            between = self._show(now + _PHYSICS_SHARE * elapsed_s)
            self._tell_of_disagreement(screen.tell)
            draw_frame(screen, self.log, between, elapsed_s, cpu_began)

    def finish(self) -> None:
        """Take the physics to the end, wherever the viewer has been. A second Ctrl+C gives up."""
        rerun, tape, last_step = self._rerun, self._tape, self._last_step()
        self._stopped, said_s = False, time.perf_counter()
        while rerun.steps < tape.reach(min(rerun.steps + 1, last_step)) and not self._stopped:
            rerun.step()
            if time.perf_counter() - said_s > _PROGRESS_EVERY_S:
                said_s = time.perf_counter()
                print(say("replay.progress", percent=100 * rerun.steps // last_step), file=sys.stderr)
        self._follow_tape()
        self._tell_of_disagreement(print)
        if rerun.steps < self._last_step():
            print(say("replay.given_up", time=position_text(rerun.steps / self._tape.step_hz)))

    def _last_step(self) -> int:
        return round(self.end_s * self._tape.step_hz)

    def _follow_tape(self) -> None:
        """Damage far into a long file is found only when the reading gets there, and then shortens it."""
        tape, head = self._tape, self._head
        tape.reach(math.ceil(head.time_s * tape.step_hz))
        shortened = tape.length_s < head.length_s
        head.length_s, head.time_s = tape.length_s, min(head.time_s, tape.length_s)
        if tape.cut and (shortened or not self._told_of_cut):
            self._told_of_cut = True
            print(say("replay.cut", path=tape.path, time=position_text(tape.length_s)), flush=True)

    def _take_events(self, screen: Screen) -> None:
        events = screen.poll()
        self._stopped |= screen.leaving
        pressed = list(events.commands)
        for held in events.held or ():
            pressed += [key for key in held if key not in self._held]
            self._held = held
        for key in pressed:
            if key == "c":
                screen.view.next_camera()
            elif key in self._keys:
                self._keys[key]()

    def _show(self, deadline_s: float) -> float:
        """Show the playhead's step. Returns how far that is from the step before to that one."""
        rerun, exact = self._rerun, self._head.time_s * self._tape.step_hz
        step = min(int(exact - 1e-6) + 1, self._tape.steps)
        while rerun.steps < step - 1 and time.perf_counter() < deadline_s:
            rerun.step()
        self._playback.show(step, self._head.seeks)
        return exact - (step - 1)

    def _tell_of_disagreement(self, tell: Callable[[str], None]) -> None:
        if self._rerun.disagreement and not self._told:
            self._told, header = True, self._tape.header
            tell(say("replay.disagrees", time=position_text(self._rerun.disagreement.step / header.step_hz)))
            release, system = printable(header.release, 40), printable(header.system, 40)
            print(say("replay.made_with", release=release, system=system, ours=this_release()), flush=True)
