"""Runs the game in a terminal, or into a pipe. Nothing here may import OpenGL."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding

from anywheel_plumbing.stopping import on_stop
from anywheel_renderer.scenes.blocks.game import Blocks
from anywheel_renderer.scenes.blocks.terminal_keys import has_keys, typed_keys
from anywheel_renderer.scenes.blocks.text_picture import board, footer
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.outputs import Telemetry, save_stats
from anywheel_renderer.shell.pacing import LONGEST_FRAME_S, Pacer

_FRAME_S = 1 / 60
_REPAINT_S = 0.5  # a hub that was started here prints on the same screen


class _Screen:
    """Redraws in place, on the terminal's second screen."""

    def __init__(self, console: Console, stack: ExitStack, game: Blocks, link: Link, keys: bool) -> None:
        self._game, self._link, self._keys = game, link, keys
        self._fancy = console.encoding.startswith("utf") and not console.legacy_windows
        self._shown: object = None
        self._repaint_s = 0.0
        # The second screen vanishes at the end, so the last picture is left on the first.
        stack.callback(lambda: console.print(board(game, self._fancy)))
        self._live = stack.enter_context(Live(console=console, screen=True, auto_refresh=False))

    def draw(self) -> None:
        parts = board(self._game, self._fancy), footer(self._link.reading, self._link.hub_info, self._keys)
        if parts != self._shown or time.perf_counter() > self._repaint_s:
            self._shown, self._repaint_s = parts, time.perf_counter() + _REPAINT_S
            self._live.update(Padding(Group(*parts), (1, 2)), refresh=True)


class _Pipe:
    """Writes each new picture under the last, with no escape codes."""

    def __init__(self, game: Blocks) -> None:
        self._game, self._shown = game, ""

    def draw(self) -> None:
        if (text := board(self._game, fancy=False).plain) != self._shown:
            self._shown = text
            print(text, flush=True)


def run_in_terminal(options: ShellOptions, game: Blocks, scripted: bool) -> dict[str, object]:
    stopped, pacer, console = threading.Event(), Pacer(game.step_hz, options.seconds), Console()
    at_screen = sys.stdout.isatty() and console.is_terminal and not console.is_dumb_terminal
    ends_with_script = scripted and options.seconds is None and (options.fast or not at_screen)
    frame_rate = options.frame_rate or (game.step_hz if options.fast else None)
    began = last = time.perf_counter()
    with ExitStack() as stack:
        stack.enter_context(on_stop(stopped.set, "SIGQUIT"))  # which would leave the terminal raw
        link = stack.enter_context(closing(Link(options.hub)))
        telemetry = None
        if options.telemetry:
            telemetry = stack.enter_context(closing(Telemetry(options.telemetry, game.telemetry_columns)))
        stack.push(_outlive_reader)
        read_keys = stack.enter_context(typed_keys()) if sys.stdout.isatty() and has_keys() else None
        output = _Screen(console, stack, game, link, bool(read_keys)) if at_screen else _Pipe(game)
        commands = {"q": stopped.set, "r": game.recover, "i": link.next_input}
        while not (stopped.is_set() or pacer.finished or (ends_with_script and game.ended)):
            if read_keys:
                _take_keys(read_keys(), commands, link)
            now = time.perf_counter()
            elapsed_s, last = 1 / frame_rate if frame_rate else min(now - last, LONGEST_FRAME_S), now
            game.receive(link.read(), link.hub_info)
            for step in pacer.due(elapsed_s):
                game.step()
                if telemetry:
                    telemetry.write(step / game.step_hz, game.telemetry())
            link.send_feedback(game.feedback)
            output.draw()
            if not options.fast:
                time.sleep(max(now + _FRAME_S - time.perf_counter(), 0))
    stats = {"seconds": pacer.steps / game.step_hz, "wall_s": round(last - began, 3), **game.stats()}
    if options.stats:
        save_stats(options.stats, stats)
    return stats


def _take_keys(keys: Sequence[str], commands: dict[str, Callable[[], None]], link: Link) -> None:
    changes: list[tuple[str, ...]] = []
    for key in keys:
        if key in commands:
            commands[key]()
        else:
            changes += [(key,), ()]
    link.forward_keys(changes)


def _outlive_reader(_kind: object, error: BaseException | None, _trace: object) -> bool:
    """Treats a pipe or terminal that closes, as after `| head`, as an ordinary end."""
    if not isinstance(error, OSError):
        return False
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again as it exits
    return True
