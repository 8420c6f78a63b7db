"""Runs a scene: read input, take the fixed steps that are due, draw."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from anywheel_plumbing.stopping import on_stop
from anywheel_protocol import Vehicle
from anywheel_renderer.graphics.gpu import thread_seconds
from anywheel_renderer.shell.collector import short_collections
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.outputs import TELEMETRY_HZ, FrameLog, Telemetry, save_screenshot, save_stats
from anywheel_renderer.shell.pacing import LONGEST_FRAME_S, Pacer
from anywheel_renderer.shell.scene import Game, HasVehicles

if TYPE_CHECKING:
    from anywheel_renderer.shell.screen import MakeView, Screen

_HIDDEN_FRAME_S = 1 / 60
_PAUSED_FRAME_S = 0.002  # short, since a headset still needs every frame


def run(
    options: ShellOptions, game: Game, make_view: "MakeView", hooks: Sequence[LoopHook] = ()
) -> dict[str, object]:
    """Until the window closes, `--seconds` is up or the process is told to stop. Returns the statistics."""
    hooks = [*hooks, *(options.session.hooks if options.session else ())]
    with ExitStack() as stack:
        link = stack.enter_context(closing(Link(options.hub)))
        for hook in hooks:
            stack.callback(hook.close)
        screen = telemetry = None
        if not options.fast:
            from anywheel_renderer.shell.screen import Screen  # a run that draws nothing starts without it

            screen = stack.enter_context(closing(Screen(options, game.name, make_view, link)))
        if options.telemetry:
            telemetry = stack.enter_context(closing(Telemetry(options.telemetry, game.telemetry_columns)))
        loop = _Loop(options, game, link, screen, telemetry, hooks)
        stack.enter_context(on_stop(loop.stop))
        stack.enter_context(short_collections())
        loop.run()

        stats = loop.stats()
        if options.stats:
            save_stats(options.stats, stats)
        if options.screenshot and screen and screen.target:
            save_screenshot(options.screenshot, screen.target)
        return stats


def draw_frame(screen: "Screen", log: FrameLog, between: float, elapsed_s: float, cpu_began: float) -> None:
    """Draw, and log what the frame has cost since `thread_seconds` gave `cpu_began`."""
    gpu = screen.gpu
    gpu.draw_calls = gpu.triangles = 0
    if screen.draw(between, elapsed_s):
        gl_s, xr_s = gpu.in_gl.take(), screen.headset.in_xr.take()
        cpu_s = thread_seconds() - cpu_began - gl_s - xr_s
        log.add(time.perf_counter(), (cpu_s, gl_s, xr_s), gpu.draw_calls, gpu.triangles)
    else:
        time.sleep(_HIDDEN_FRAME_S)


class _Loop:
    def __init__(
        self,
        options: ShellOptions,
        game: Game,
        link: Link,
        screen: "Screen | None",
        telemetry: Telemetry | None,
        hooks: Sequence[LoopHook],
    ) -> None:
        self._game, self._link, self._screen, self._telemetry = game, link, screen, telemetry
        self._frame_rate = options.frame_rate or (TELEMETRY_HZ if options.fast else None)
        self._pacer = Pacer(game.step_hz, options.seconds)
        self._hooks = hooks
        self._reporter = game if isinstance(game, HasVehicles) else None
        self._log = FrameLog()
        self._stopped = False
        self._wall_s = 0.0

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        began = last = time.perf_counter()
        while not (self._stopped or self._pacer.finished):
            cpu_began = thread_seconds()
            if self._screen:
                self._take_events(self._screen)
                self._screen.headset.begin_frame()
            now = time.perf_counter()
            elapsed_s = 1 / self._frame_rate if self._frame_rate else min(now - last, LONGEST_FRAME_S)
            last = now
            is_paused = False
            for hook in self._hooks:
                hook.send(self._link)
                is_paused |= hook.paused
            if is_paused:
                self._link.read()  # so that nothing pressed meanwhile counts later
                time.sleep(_PAUSED_FRAME_S)
            else:
                self._play(elapsed_s)
            if self._screen:
                self._draw(self._screen, elapsed_s, cpu_began)
            for hook in self._hooks:
                hook.drawn()
        self._wall_s = time.perf_counter() - began

    def stats(self) -> dict[str, object]:
        stats = self._log.summary()
        stats |= {"seconds": self._pacer.steps / self._game.step_hz, "wall_s": round(self._wall_s, 3)}
        if self._screen:
            stats |= self._screen.stats() | {"next_scene": self._screen.next_scene}
        stats |= self._game.stats()
        for hook in self._hooks:
            stats |= hook.stats()
        return stats

    def _take_events(self, screen: "Screen") -> None:
        events = screen.poll()
        self._stopped |= screen.leaving
        if events.held is not None:
            self._link.forward_keys(events.held)
        for key in events.commands:
            actions = {
                "c": screen.view.next_camera,
                "r": self._game.recover,
                "i": self._link.next_input,
                "escape": self._game.restart,
            }
            actions[key]()

    def _play(self, elapsed_s: float) -> None:
        self._game.receive(self._link.read(), self._link.hub_info)
        for hook in self._hooks:
            hook.heard(self._link)
        self._step(elapsed_s)
        self._link.send_feedback(self._game.feedback)
        self._link.send_vehicles(self._vehicles)

    def _vehicles(self) -> Sequence[Vehicle]:
        vehicles = self._reporter.vehicles() if self._reporter else ()
        for vehicle in vehicles:
            vehicle.scene, vehicle.time_s = self._game.name, self._pacer.steps / self._game.step_hz
        return vehicles

    def _step(self, elapsed_s: float) -> None:
        game, steps = self._game, self._pacer.due(elapsed_s)
        last, is_finished = steps.stop - 1, False
        for step in steps:
            if step == last and self._screen:
                game.remember()
            game.step()
            if self._telemetry and step % (game.step_hz // TELEMETRY_HZ) == 0:
                self._telemetry.write(step / game.step_hz, game.telemetry())
            for hook in self._hooks:
                hook.stepped()
                is_finished |= hook.finished
            if is_finished:
                self._stopped, self._pacer.steps = True, step
                break

    def _draw(self, screen: "Screen", elapsed_s: float, cpu_began: float) -> None:
        draw_frame(screen, self._log, self._pacer.between, elapsed_s, cpu_began)
        if self._link.reading.seat(0).presses.get("camera"):
            screen.view.next_camera()
