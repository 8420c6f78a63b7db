"""Short recorded drives, made without a hub, and edited copies of them."""

from contextlib import closing
from types import SimpleNamespace

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.recording import Reader, Writer
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.recording.recorder import Recorder
from anywheel_renderer.scenes.drive.start import DriveOptions, build_drive
from anywheel_renderer.shell.outputs import Telemetry
from anywheel_renderer.world.road import Pose


class RecordedDrive:
    """Leaves its telemetry beside the recording, as .csv."""

    def __init__(self, path, **options):
        options = DriveOptions(**{"world": "proving-ground"} | options)
        self.drive = build_drive(options, load_car(options.car))
        self._recorder = Recorder(path, self.drive, options)
        self._telemetry = Telemetry(path.with_suffix(".csv"), self.drive.telemetry_columns)

    def hold(self, seconds, *seats, shaping=None):
        """Each seat is a dict of controls. Presses count once."""
        states = [
            SeatState(seat, "live", "phone", f"phone:{seat}", "Blue", **held)
            for seat, held in enumerate(seats)
        ]
        link = SimpleNamespace(reading=Reading(True, seats=states), hub_info={"shaping": shaping})
        self.drive.receive(link.reading, link.hub_info)
        self._recorder.heard(link)
        for _ in range(round(seconds * 360)):
            self.drive.step()
            if self.drive.simulation.steps % 6 == 0:
                self._telemetry.write(self.drive.simulation.time_s, self.drive.telemetry())
            self._recorder.stepped()

    def close(self):
        self._recorder.close()
        self._telemetry.close()


def record_crash(path):
    """Three seconds: through the pile of cones, into the wall, then R and Esc."""
    with closing(RecordedDrive(path)) as live:
        live.drive.simulation.place(0, Pose(-78.0, -62.0, 0.0, 0.0), 15.0)
        live.hold(1.0, {"throttle": 1.0, "steer": 0.1}, shaping={"phone": {"dead_zone": 0.05}})
        live.drive.simulation.place(0, Pose(20.0, -70.0, 0.0, 0.2), 14.0)
        live.hold(1.0, {"throttle": 0.5, "steer": -0.0}, shaping={"phone": {"dead_zone": 0.2}})
        live.hold(0.5, {"throttle": 1.0, "presses": {"reset": 1}})
        live.drive.restart()
        live.hold(0.5, {"throttle": 1.0, "steer": 0.3})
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
