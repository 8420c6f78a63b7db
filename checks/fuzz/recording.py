"""Recordings: a hub's is played and exported, and a drive's is looked up, shown and run again.

An input is a whole file if it starts as one. Otherwise its parts are the records, and get good checksums.
"""

import csv
import json
import math
from contextlib import closing
from pathlib import Path

import numpy as np
from msgspec import structs

from anywheel_hub.commands import Commands
from anywheel_hub.recording.export import COLUMNS, export_csv
from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.records import Configured, Header, Heard, HubRecording, Published
from anywheel_hub.settings import Network, Settings
from anywheel_protocol import BUTTONS, KINDS, SeatState, Snapshot, UserError, codec
from anywheel_protocol.messages import Waiting
from anywheel_protocol.recording import SIGNATURE, Reader, _frame
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.drive.recording.records import TAGS
from anywheel_renderer.scenes.replay import start
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.playhead import Playhead
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.world.road import Pose
from checks.fuzz.hub_state import PHRASES, START_NS, check_info, check_snapshot, check_text
from checks.fuzz.mutation import BREAK, Dice, in_msgpack, in_parts
from tests.rigs.recorded_drive import RecordedDrive

WATCHED = (
    "anywheel_protocol.recording",
    "anywheel_hub.recording",
    "anywheel_renderer.scenes.replay",
    "anywheel_renderer.scenes.drive.recording",
)
WORDS = ("hub", "drive", "sample", "snapshot", "settings", "live", "lost", "waiting", *TAGS, *BUTTONS, *KINDS)

_RERUN_STEPS = 40


def seeds(folder: Path) -> list[bytes]:
    raw = {"x": 0.5, "tilt": [0.1, 0.2], "keys": ["w"], "left": {"position": [0.0, 0.1, 0.2]}}
    seat = SeatState(
        0, "live", "phone", "phone:1", "Blue", 0.5, 1.0, 0.0, (0.1, 0.2), ["up"], {"up": 1}, 1, 5
    )
    snapshot = Snapshot("hub", 1, 5, [structs.replace(seat, raw=raw)], [Waiting("phone:2", "Red")])
    header = Header("0.1.0", "2026-01-01T00:00:00+00:00", 0, 1, Settings())
    hub = [
        {"version": 1, "kind": "hub", "header": header},
        Heard(5, "phone:1", "phone", "Blue", 1, 0, raw, 0.5, 1.0, 0.0, ["up"]),
        Published(5, snapshot),
        Configured(9, Settings()),
    ]
    path = folder / "seed.drive"
    with closing(RecordedDrive(path)) as live:
        live.hold(0.02, {"throttle": 1.0}, shaping={"phone": {"dead_zone": 0.05}})
        live.drive.move(live.drive.seated[0], Pose(-70.0, -62.0, 0.0, 0.0), 15.0)
        live.hold(0.04, {"throttle": 0.5, "steer": 0.3})
        live.drive.mode.restart()
        live.hold(0.04, {"brake": 1.0})
    reader = Reader(path, "drive")
    drive = [{"version": 1, "kind": "drive", "header": reader.header}, *reader]
    in_records = [BREAK.join(map(codec.encode, records)) for records in (hub, drive)]
    return [*in_records, _file(in_records[0])]


def mutate(data: bytes, dice: Dice) -> bytes:
    return dice.mutate_bytes(data) if data.startswith(SIGNATURE[:4]) else in_parts(data, dice, in_msgpack)


def run(data: bytes, folder: Path) -> None:
    path = folder / "input.rec"
    path.write_bytes(_file(data))
    for use in (_play, _export, _replay):
        try:
            use(path)
        except UserError as error:
            check_text(str(error))


def _file(data: bytes) -> bytes:
    if data.startswith(SIGNATURE[:4]):
        return data
    return SIGNATURE + b"".join(map(_frame, [*data.split(BREAK), b""]))


def _play(path: Path) -> None:
    recording = HubRecording(path)
    board = PlayedBoard(recording.header, Network())
    commands, now_ns = Commands(board, PHRASES, dict), START_NS
    for _ in range(2):  # as with --loop
        board.start_pass(now_ns - recording.header.started_ns)
        for record in recording:
            now_ns += 20_000_000
            board.play(record, now_ns)
            board.tick(now_ns)
            check_snapshot(board.snapshot(now_ns))
        check_info(commands, now_ns)
        assert board.settings.network == Network(), "a recording opened the hub to the network"
        board.end_pass()
        assert all(seat.status == "waiting" for seat in board.snapshot(now_ns).seats)


def _export(path: Path) -> None:
    table = path.with_suffix(".csv")
    table.unlink(missing_ok=True)
    exported = export_csv(path, table)
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert [len(row) for row in rows] == [len(COLUMNS)] * (exported.samples + 1)
    for cell in (cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))):
        float(cell)  # anything else would be a formula


def _replay(path: Path) -> None:
    tape = Tape(path)
    for step in (0, 1, tape.steps // 3, tape.steps - 1, tape.steps):
        _check_moment(tape.motion(step))
        for it in (tape.controls(step, 0), tape.asked(step, 0)):
            assert all(abs(each) <= 2 for each in (it.steer, it.throttle, it.brake)), (
                it
            )  # the car clamps them
    # As with --world: an input must not name a file to read.
    spec = structs.replace(stored_spec(tape.header), world="proving-ground", task=None)
    playback = Playback(tape, Drive.from_spec(spec, *stored_cars(tape.header, path)))
    rerun = playback.rerun
    while rerun.steps < min(tape.steps, _RERUN_STEPS):
        rerun.step()
    _check_moment(rerun.motion(rerun.steps))
    json.dumps(
        start._drive_stats(tape, playback.state_at(rerun.steps))
        | start._replay_stats(tape, rerun, Playhead(1.0))
    )
    playback.show(tape.steps, seeks=0)


def _check_moment(moment) -> None:
    assert np.isfinite(moment.cones).all()
    for car in moment.cars.values():
        assert all(map(math.isfinite, (*car.position, *car.orientation, car.speed_mps, car.rpm))), car
