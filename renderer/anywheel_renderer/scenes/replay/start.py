"""Sets up a replay from its recording, runs it and leaves its files."""

import gc
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from anywheel_protocol import UserError
from anywheel_protocol.outputs import check_files
from anywheel_protocol.stopping import on_stop
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.input_files import input_files
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.scenes.drive.recording.header import stored_car, stored_options
from anywheel_renderer.scenes.drive.start import build_drive
from anywheel_renderer.scenes.replay.player import Player
from anywheel_renderer.scenes.replay.playhead import Playhead, position_text
from anywheel_renderer.scenes.replay.rerun import Rerun
from anywheel_renderer.scenes.replay.staging import Staging
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.scenes.replay.view import ReplayView
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.outputs import Telemetry, save_screenshot, save_stats
from anywheel_renderer.shell.screen import Screen


def replay(
    shell: ShellOptions, path: Path, camera: str | None = None, from_s: float = 0.0, world: str | None = None
) -> None:
    """With no camera, it begins with the one that the drive began with."""
    tape = Tape(path)
    playhead = Playhead(tape.length_s, from_s)
    if not 0 <= from_s <= playhead.length_s:
        raise UserError(
            f"--from must be from 0 to {playhead.length_s:g} seconds, the length of {path}, not {from_s:g}."
        )
    options, spec = stored_options(tape.header, tape.cars), stored_car(tape.header, path)
    options = replace(options, world=world or options.world)
    check_files({"the recording": path, **input_files(options.world, options.car)}, shell.outputs)
    drive = _build(options, spec, path)
    if len(drive.drivers) != tape.cars:
        raise UserError(f"{path} has more cars than this Anywheel gives such a drive. Update Anywheel.")

    with ExitStack() as stack:
        rerun, screen = Rerun(tape, drive.simulation), None
        player = Player(shell, tape, playhead, rerun)
        stack.enter_context(on_stop(player.stop))
        window = stack.enter_context(ExitStack())
        if not shell.fast:
            shown = _build(options, spec, path)
            staging = Staging(tape, shown)
            view = partial(
                ReplayView,
                drive=shown,
                camera=camera or options.camera,
                tape=tape,
                playhead=playhead,
                rerun=rerun,
                audible=shell.audible,
                vignette=options.vignette,
            )
            screen = window.enter_context(closing(Screen(shell, "replay", view, staging)))
        if shell.telemetry:
            telemetry = Telemetry(shell.telemetry, drive.telemetry_columns)
            rerun.telemetry = stack.enter_context(closing(telemetry))
        gc.freeze()  # the world lives to the end, and walking it would cost a frame
        began_s = time.perf_counter()
        if screen:
            player.watch(screen, staging)
            if shell.screenshot and screen.target:
                save_screenshot(shell.screenshot, screen.target)
        window.close()
        if shell.fast or shell.telemetry or shell.stats:
            player.finish()
        if shell.fast and not rerun.disagreement:
            print(say("replay.agrees", time=position_text(rerun.steps / tape.step_hz)))
    if shell.stats:
        stats = player.log.summary() | {"wall_s": round(time.perf_counter() - began_s, 3)}
        if screen:
            stats |= {"quality": screen.gpu.quality.name, "renderer": screen.renderer}
            stats |= screen.headset.stats()
        stats |= {"world": drive.world.name, "car": spec.name} | _drive_stats(tape, rerun.steps)
        save_stats(shell.stats, stats | {"replay": _replay_stats(tape, rerun, playhead)})


def _build(options: DriveOptions, spec: CarSpec, path: Path) -> Drive:
    try:
        return build_drive(options, spec)
    except UserError as error:
        cure = " If its map has moved, give --world FILE." if Path(options.world).suffix else ""
        raise UserError(f"Cannot set up the drive in {path}. {error}{cure}") from None


def _drive_stats(tape: Tape, steps: int) -> dict[str, object]:
    checkpoint = tape.checkpoint(steps)
    seats: list[dict[str, object]] = [
        {
            "distance_m": round(car.distance_m, 2),
            "collisions": car.collisions,
            "resets": progress.placements,
            "lap_times_s": [round(time_s, 3) for time_s in progress.lap_times_s],
        }
        for car, progress in zip(tape.moment(steps).cars, checkpoint.progress, strict=True)
    ]
    return {
        "seconds": steps / tape.step_hz,
        "assists": _as_json(tape.header.assists),
        "cones_hit": checkpoint.cones_hit,
        **seats[0],
        "further_seats": seats[1:],
    }


def _replay_stats(tape: Tape, rerun: Rerun, playhead: Playhead) -> dict[str, object]:
    found = rerun.disagreement
    return {
        "agrees": found is None,
        "disagrees_at_s": found and found.step / tape.step_hz,
        "gap_m": found and found.gap_m,
        "cut": tape.cut,
        "length_s": playhead.length_s,
        "playhead_s": round(playhead.time_s, 3),
        "release": tape.header.release,
        "system": tape.header.system,
        "options": _as_json(tape.header.options),
        "shaping": [
            {"time_s": it.step / tape.step_hz, "kinds": _as_json(it.kinds)} for it in tape.shapings()
        ],
    }


def _as_json(value: object) -> object:
    """msgpack holds more than JSON does."""
    return msgspec.to_builtins(value, enc_hook=repr, str_keys=True)
