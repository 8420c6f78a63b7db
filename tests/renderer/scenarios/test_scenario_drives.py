"""Scenarios with the real car."""

import csv
import json
import shutil
from contextlib import closing
from itertools import takewhile
from pathlib import Path

import pytest
from pytest import approx

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from tests.rigs.recorded_drive import RecordedDrive
from tests.rigs.scenarios import rows, time_of, write
from tests.rigs.simulator import run_anywheel
from tests.rigs.viewer import Viewer

EXAMPLES = Path(__file__).parents[3] / "examples/scenarios"
ALERT = Flaws(0.002, 0.2)


def ready(task, **options):
    return Drive(task=task, task_options={"events": 1} | options)


def events_of(logged):
    return [event for row in logged for event in row["events"]]


@pytest.mark.parametrize("kmh", [30, 50, 70])
def test_the_pedestrian_appears_at_the_asked_time_to_collision(kmh):
    """From where the two are shown, and not from the scenario's own sums."""
    drive = ready("pedestrian", speed_kmh=kmh, ttc_s=2.2, seed=31)

    def people():
        return [it for it in drive.state().display.scenario.figures if it.kind == "person"]

    row = next(row for row in rows(drive) if people())
    (person,), (car,) = people(), drive.state().cars
    gap_m = person.position[0] - person.size_m[1] / 2 - car.x_m - drive.car.body.length_m / 2
    assert car.speed_mps * 3.6 == approx(kmh, abs=1)
    assert gap_m / car.speed_mps == approx(2.2, abs=0.05)
    assert (row["hazard"], row["hazard_ttc_s"]) == ("walker1", approx(gap_m / car.speed_mps, abs=0.01))


def test_the_scripted_driver_stops_for_a_pedestrian_and_a_sleepy_one_hits_them():
    def outcome(flaws):
        drive = ready("pedestrian", speed_kmh=70, ttc_s=2.5, seed=31)
        logged = list(takewhile(lambda row: "hazard_end" not in row["events"], rows(drive, flaws)))
        reaction_s = time_of(logged, "brake") - time_of(logged, "hazard:pedestrian1")
        return reaction_s, drive.state().cars[0].motion.collisions

    assert outcome(ALERT) == (approx(0.8, abs=0.06), 0)
    assert outcome(Flaws(0, 1.2)) == (approx(1.8, abs=0.06), 1)


def test_the_scripted_driver_follows_and_brakes_at_130():
    drive = ready("car-following", speed_kmh=130, vary_kmh=0, every_s=4, start_headway_s=1.9)
    logged = list(takewhile(lambda row: "hazard_end" not in row["events"], rows(drive, ALERT)))
    onset = next(row for row in logged if row["hazard"])
    assert (onset["speed_mps"] * 3.6, onset["time_headway_s"]) == (approx(130, abs=3), approx(1.9, abs=0.1))
    assert min(row["speed_mps"] for row in logged) * 3.6 < 105
    assert min(row["time_headway_s"] for row in logged) > 1
    assert "collision" not in events_of(logged)


def test_the_scripted_driver_takes_over_and_goes_round_the_van():
    logged = list(rows(ready("take-over", every_s=3, budget_s=6), ALERT))
    assert next(row for row in logged if "request" in row["events"])["ttc_s"] == approx(6, abs=0.05)
    assert time_of(logged, "take_over") - time_of(logged, "request") == approx(1.6, abs=0.05)
    assert max(row["offset_m"] for row in logged) == approx(0, abs=0.5)
    assert "collision" not in events_of(logged)
    assert (logged[-1]["automated"], logged[-1]["events"][-1]) == (1, "end")


@pytest.mark.parametrize(
    ("steer", "brake", "taken"), [(1.9 / 360, 0.09, False), (2.1 / 360, 0, True), (0, 0.11, True)]
)
def test_a_take_over_needs_two_degrees_or_a_tenth_of_the_brake(tmp_path, steer, brake, taken):
    text = """participant.automation = true
    end = { trigger = "time", at_s = 1 }
    events = [{ when = { trigger = "time", at_s = 0.5 }, do = { action = "take_over" } }]
    """

    def controls(task):
        """The wheel rests far from its centre, and the brake before the request is ignored."""
        return (0.3 + steer, -brake) if task.now.time_s > 0.75 else (0.3, -float(task.now.time_s < 0.4))

    logged = list(rows(Drive(scenario=str(write(tmp_path, text))), controls=controls))
    assert ("take_over" in events_of(logged)) == taken
    assert logged[40]["offset_m"] == approx(-3.75, abs=0.02)
    assert logged[40]["speed_mps"] == approx(60 / 3.6, abs=0.3)


def test_even_a_slight_touch_is_one_collision(tmp_path):
    text = """participant.kmh = 4
    actors.child = { kind = "person", gap_m = 0.3 }
    end = { trigger = "collision" }
    """
    assert events_of(rows(Drive(scenario=str(write(tmp_path, text))))) == ["start", "collision", "end"]


def test_a_crash_replays_exactly_when_the_scenarios_files_are_gone(tmp_path):
    shutil.copy(EXAMPLES / "lab.py", tmp_path)
    text = """extensions = "lab.py"
    participant.kmh = 70
    actors.lead = { gap_m = 6, kmh = 30, offset_m = 0.8 }
    actors.lights = { kind = "lights", at_m = 60, show = "red" }
    end = { trigger = "time", at_s = 20 }
    [[events]]
    do = [{ action = "weave", actor = "lead" }, { action = "weather", weather = "rain", seconds = 1 },
          { action = "message", text = "Mind", alarm = true }]
    """
    path, shown = write(tmp_path, text), {}
    with closing(RecordedDrive(tmp_path / "crash.awr", world=None, scenario=str(path))) as live:
        for _ in range(24):
            live.hold(0.5, {"presses": {"action": 1}})
            shown[live.drive.steps] = live.drive.state()
    car, lead = shown[max(shown)].cars[0], live.drive.mode.run.actor("lead")
    assert car.motion.collisions >= 1
    assert car.motion.impact > 0.4
    assert (lead.scripted, lead.speed_mps > 1) == (True, True)  # it slid to rest, and drives on
    path.unlink()
    (tmp_path / "lab.py").unlink()

    tape = Tape(tmp_path / "crash.awr")
    playback = Playback(tape, Drive.from_spec(stored_spec(tape.header), *stored_cars(tape.header, path)))
    for step, then in shown.items():
        while playback.rerun.steps < step:
            playback.rerun.step()
        now = playback.state_at(step)
        assert (now.cars[0].motion, now.display, now.weather) == (
            then.cars[0].motion,
            then.display,
            then.weather,
        )
    assert playback.rerun.disagreement is None


@pytest.mark.long
def test_a_distant_hazard_is_drawn_at_the_lowest_quality(gpu, tmp_path):
    def picture(hidden):
        actor = f'actors.it = {{ kind = "van", colour = "red", at_m = 300, hidden = {hidden} }}'
        path = write(tmp_path, f'{actor}\nend = {{ trigger = "collision" }}')
        return Viewer(gpu, Drive(scenario=str(path)).state(), (960, 540)).chase().astype(int)

    assert 2 < (abs(picture("false") - picture("true")).max(axis=2) > 20).sum() < 200


@pytest.mark.long
def test_the_command_checks_drives_and_replays_a_scenario(tmp_path, hub):
    def anywheel(*arguments):
        done = run_anywheel(tmp_path, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shutil.copy(EXAMPLES / "lorry.toml", tmp_path)
    drive = "drive", "--scenario", "lorry.toml", "--task-option", "speed_kmh=130", "--hub", hub.address
    assert [it["name"] for it in json.loads(anywheel(*drive, "--check"))["events"]] == ["pulls_out", "fog"]
    anywheel("world", "--scenario", "lorry.toml", "--plan", "plan.png")
    anywheel(
        *drive, "--fast", "--simulate", "0,0.2", "--trial", "t.csv", "--record", "a.awr", "--actors", "a.csv"
    )
    anywheel(*drive, "--fast", "--scripted-ego", "--record", "b.awr", "--actors", "b.csv")
    with (tmp_path / "t.csv").open() as file:
        (onset,) = (row for row in csv.DictReader(file) if "hazard:pulls_out" in row["event"])
    assert float(onset["hazard_ttc_s"]) == approx(3.5, abs=0.05)
    (tmp_path / "lorry.toml").unlink()
    for name in "ab":
        assert "agrees" in anywheel("replay", f"{name}.awr", "--fast", "--actors", "again.csv")
        assert (tmp_path / "again.csv").read_bytes() == (tmp_path / f"{name}.csv").read_bytes()
