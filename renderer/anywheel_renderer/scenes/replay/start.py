"""Sets up a replay from its recording, runs it and leaves its files."""

import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import msgspec

from anywheel_plumbing.stopping import on_stop
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.outputs import check_files
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.drive.telemetry import seat_stats, telemetry_columns, telemetry_row
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.actor_log import ACTORS_HZ, ActorFile
from anywheel_renderer.scenes.drive.input_files import input_files
from anywheel_renderer.scenes.drive.instruments import Switches
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.player import Player
from anywheel_renderer.scenes.replay.playhead import Playhead, position_text
from anywheel_renderer.scenes.replay.rerun import Rerun
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.scenes.replay.view import ReplayView
from anywheel_renderer.shell.collector import short_collections
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.outputs import TELEMETRY_HZ, Telemetry, save_screenshot, save_stats
from anywheel_renderer.shell.screen import Screen


def replay(
    shell: ShellOptions,
    path: Path,
    camera: str | None = None,
    from_s: float = 0.0,
    world: str | None = None,
    actors: Path | None = None,
) -> None:
    """With no camera, it begins with the one that the drive began with."""
    tape = Tape(path)
    playhead = Playhead(tape.length_s, from_s)
    if not 0 <= from_s <= playhead.length_s:
        raise UserError(say("replay.bad_from", length=playhead.length_s, path=path, given=from_s))
    spec, cars = stored_spec(tape.header), stored_cars(tape.header, path)
    spec = msgspec.structs.replace(spec, world=world or spec.world)
    outputs = {**shell.outputs, "--actors": actors}
    check_files({"the recording": path, **input_files(spec.world, spec.car, *spec.further_cars)}, outputs)
    playback = Playback(tape, _build(spec, cars, path))

    with ExitStack() as stack:
        rerun, screen = playback.rerun, None
        player = Player(shell, tape, playhead, playback)
        stack.enter_context(on_stop(player.stop))
        window = stack.enter_context(ExitStack())
        if not shell.fast:
            view = partial(
                ReplayView,
                feed=playback,
                camera=camera or spec.camera,
                tape=tape,
                playhead=playhead,
                audible=shell.audible,
                vignette=spec.vignette,
                shown=Switches(spec.show_device, spec.show_map),
                shared=spec.shares_camera and camera is None,
            )
            screen = window.enter_context(closing(Screen(shell, "replay", view, playback)))
        _open_logs(stack, playback, shell.telemetry, actors)
        stack.enter_context(short_collections())
        began_s = time.perf_counter()
        if screen:
            player.watch(screen)
            if shell.screenshot and screen.target:
                save_screenshot(shell.screenshot, screen.target)
        window.close()
        if shell.fast or rerun.logs or shell.stats:
            player.finish()
        if shell.fast and not rerun.disagreement:
            print(say("replay.agrees", time=position_text(rerun.steps / tape.step_hz)))
    if shell.stats:
        stats = player.log.summary() | {"wall_s": round(time.perf_counter() - began_s, 3)}
        if screen:
            stats |= {"quality": screen.gpu.quality.name, "renderer": screen.renderer}
            stats |= screen.scale_stats() | screen.headset.stats()
        stats |= {"car": cars[0].name} | _drive_stats(tape, playback.state_at(rerun.steps))
        save_stats(shell.stats, stats | {"replay": _replay_stats(tape, rerun, playhead)})


def _build(spec: DriveSpec, cars: list[CarSpec], path: Path) -> Drive:
    try:
        return Drive.from_spec(spec, *cars, quiet=False)
    except UserError as error:
        cure = f" {say('replay.moved_map')}" if Path(spec.world).suffix else ""
        raise UserError(f"{say('replay.cannot_set_up', path=path)} {error}{cure}") from None


def _open_logs(stack: ExitStack, playback: Playback, telemetry: Path | None, actors: Path | None) -> None:
    def write_telemetry(step: int) -> None:
        state = playback.state_at(step)
        rows.write(state.time_s, telemetry_row(state))

    if telemetry:
        rows = stack.enter_context(closing(Telemetry(telemetry, telemetry_columns(playback.state))))
        playback.rerun.logs.append((TELEMETRY_HZ, write_telemetry))
    if actors:
        file = stack.enter_context(closing(ActorFile(actors)))
        playback.rerun.logs.append((ACTORS_HZ, lambda step: file.write(playback.state_at(step))))


def _drive_stats(tape: Tape, state: DriveState) -> dict[str, object]:
    first, *further = map(seat_stats, state.seated)
    return {
        "world": state.world.name,
        "seconds": state.time_s,
        "assists": _as_json(tape.header.assists),
        "cones_hit": state.cones_hit,
        **first,
        "further_seats": further,
        **({"traffic": state.traffic.stats()} if state.traffic else {}),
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
            {
                "time_s": it.step / tape.step_hz,
                "kinds": _as_json(it.kinds),
                "mappings": _as_json(it.mappings),
                "partners": _as_json(it.partners),
            }
            for it in tape.shapings()
        ],
    }


def _as_json(value: object) -> object:
    """msgpack holds more than JSON does."""
    return msgspec.to_builtins(value, enc_hook=repr, str_keys=True)
