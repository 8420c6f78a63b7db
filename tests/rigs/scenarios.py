"""Small scenarios, run by the engine alone or driven with the real car."""

from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ
from anywheel_renderer.drive.scenarios.loading import set_up_run
from anywheel_renderer.scenes.drive.tasks.scripted_in_scenario import scripted_driver


def write(folder, text, name="test.toml"):
    """On the motorway, whose first 2.3 km run straight to the east."""
    path = folder / name
    path.write_text(f"version = 1\n{text}", encoding="utf-8")
    return path


def spec_of(path, **options):
    return DriveSpec(OWN_COURSE, task="scenario", scenario=str(path), task_options=options)


class Scripted:
    """The scenario drives every car."""

    def __init__(self, path, **options):
        self.run = set_up_run(spec_of(path, **options), None, quiet=True)
        self.times_s = {}

    def __getitem__(self, name):
        return self.run.actor(name)

    def until(self, time_s):
        run = self.run
        while run.steps < round(time_s * SCENARIO_HZ) and not run.over:
            now_s = run.time_s
            run.step()
            self.times_s |= dict.fromkeys(run.events, now_s)
            run.events.clear()
        return self


def rows(drive, flaws=None, controls=lambda task: (0.0, 0.0)):
    """Drives a scenario, and yields some of each row of its log. With `flaws`, the scripted driver does."""
    task, seen = drive.mode, 0
    driver = flaws and scripted_driver(task, flaws)
    while task.phase != "ended":
        running = task.phase == "running"
        steer, pedal = driver.stick() if driver else controls(task) if running else (0.0, 1.0)
        drive.step(steer, max(pedal, 0.0), max(-pedal, 0.0), seconds=1 / 60)
        if task.rows > seen:
            seen = task.rows
            now = {"time_s": task.now.time_s, "speed_mps": task.now.speed_mps, "offset_m": task.offset_m}
            yield now | {"events": task.events} | task.more_columns()


def time_of(logged, event):
    return next(row["time_s"] for row in logged if event in row["events"])
