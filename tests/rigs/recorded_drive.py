"""Short recorded drives, made without a hub, and edited copies of them."""

from contextlib import closing
from itertools import chain
from types import SimpleNamespace

import msgspec

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.recording import SIGNATURE, Reader, Writer, _frame
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.recording.header import make_header
from anywheel_renderer.scenes.drive.recording.recorder import Recorder
from anywheel_renderer.shell.outputs import Telemetry
from anywheel_renderer.world.road import Pose


class RecordedDrive:
    """Leaves its telemetry beside the recording, as .csv."""

    def __init__(self, path, **options):
        self.drive = drive = Drive(**{"world": "proving-ground"} | options)
        self._game = game = DriveGame(drive)
        header = make_header(
            drive.mode.recorded_spec(), drive.car, drive.simulation.assists, drive.further_cars
        )
        self._recorder = Recorder(path, header, game)
        self._telemetry = Telemetry(path.with_suffix(".csv"), game.telemetry_columns)

    def hold(self, seconds, *seats, shaping=None):
        """Each seat is a dict of controls. Presses count once."""
        states = [
            SeatState(seat, "live", "phone", f"phone:{seat}", "Blue", **held)
            for seat, held in enumerate(seats)
        ]
        link = SimpleNamespace(reading=Reading(True, seats=states), hub_info={"shaping": shaping})
        self._game.receive(link.reading, link.hub_info)
        self._recorder.heard(link)
        for _ in range(round(seconds * 360)):
            self._game.step()
            if self.drive.steps % 6 == 0:
                self._telemetry.write(self.drive.time_s, self._game.telemetry())
            self._recorder.stepped()

    def close(self):
        self._recorder.close()
        self._telemetry.close()


def record_crash(path):
    """Three seconds: through the pile of cones, into the wall, then R and Esc."""
    with closing(RecordedDrive(path)) as live:
        live.drive.move(live.drive.seated[0], Pose(-78.0, -62.0, 0.0, 0.0), 15.0)
        live.hold(1.0, {"throttle": 1.0, "steer": 0.1}, shaping={"phone": {"dead_zone": 0.05}})
        live.drive.move(live.drive.seated[0], Pose(20.0, -70.0, 0.0, 0.2), 14.0)
        live.hold(1.0, {"throttle": 0.5, "steer": -0.0}, shaping={"phone": {"dead_zone": 0.2}})
        live.hold(0.5, {"throttle": 1.0, "presses": {"reset": 1}})
        live.drive.mode.restart()
        live.hold(0.5, {"throttle": 1.0, "steer": 0.3})
    return path


def lengthened_copy(path, copy, seconds):
    """The drive's steps over and over. The physics will not agree with the repeats."""
    reader = Reader(path, "drive")
    records, step_hz = list(reader), reader.header["step_hz"]
    again = [record for record in records if record[0] == "steps"][2:]
    round_steps = again[-1][3][0]

    def rounds():
        yield from records
        for record in again * (seconds * step_hz // round_steps - 1):
            _, inputs, moves, checkpoint, asked = record
            for stepped in (*inputs, *moves, checkpoint, *asked):
                stepped[0] += round_steps
            yield record

    return write_at_once(copy, "drive", reader.header, rounds())


def write_at_once(path, kind, header, records):
    """A Writer would give up on so many records at this pace."""
    with path.open("wb") as file:
        file.write(SIGNATURE)
        for record in chain([{"version": 1, "kind": kind, "header": header}], records):
            file.write(_frame(msgspec.msgpack.encode(record)))
        file.write(_frame(b""))
    return path


def edited_copy(path, copy, header=lambda header: None, records=lambda records: None):
    """The two functions change their argument in place."""
    reader = Reader(path, "drive")
    listed = list(reader)
    header(reader.header)
    records(listed)
    with closing(Writer(copy, "drive", reader.header, print)) as writer:
        for record in listed:
            writer.write(record)
    return copy
