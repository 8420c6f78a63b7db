"""Folders of results made from formulas, for the report's tests and benchmark, and their reports as text."""

import csv
import html
import io
import re

import msgspec
import numpy as np

from anywheel_protocol.trial import SCENARIO_COLUMNS, TRIAL_COLUMNS
from anywheel_study.results import SSQ_ITEMS, Questionnaire, TrialResult, TrialSettings


def trial_csv(task="lane-keeping", seconds=5, sway_m=0.2, reaction_s=0.5, cones=0, lanes=()):
    """A car at 20 m/s that sways at 0.2 Hz, with a signal every 5 s if the task is braking."""
    time_s = np.arange(round(seconds * 60)) / 60
    pace = 2 * np.pi * 0.2
    offset_m = sway_m * np.sin(pace * time_s)
    yaw_deg = np.degrees(sway_m * pace * np.cos(pace * time_s) / 20)
    wheel_deg = 25 * offset_m
    events = [[] for _ in time_s]
    events[0].append("start")
    if task == "braking":
        for row in range(60, len(time_s) - 120, 300):
            events[row].append("signal")
            if reaction_s is None:
                events[row + 100].append("missed")
            else:
                events[row + round(reaction_s * 60)].append("brake")
    for cone in range(cones):
        events[10 + cone].append("cone")
    events[-1].append("end")
    numbers = {
        **dict.fromkeys(("raw_x", "steer"), wheel_deg / 450),
        **dict.fromkeys(("x_m", "s_m"), 20 * time_s),
        **dict.fromkeys(("y_m", "road_offset_m", "lane_offset_m"), offset_m),
        **dict.fromkeys(("yaw_deg", "course_deg"), yaw_deg),
        "time_s": time_s,
        "wheel_deg": wheel_deg,
        "yaw_rate_dps": np.degrees(-offset_m * pace**2 / 20),
        "frame_ms": 16.7,
        "throttle": 0.3,
        "speed_mps": 20,
        "lane_width_m": 3.5,
        "reference_offset_m": 3.5 * np.array([0, *lanes])[(time_s / seconds * (len(lanes) + 1)).astype(int)],
    }
    cells = {
        name: [f"{value:.5f}" for value in np.broadcast_to(numbers.get(name, 0), time_s.shape).tolist()]
        for name in TRIAL_COLUMNS
    }
    cells["sample_seq"] = range(len(time_s))
    cells["live"] = [1] * len(time_s)
    cells["raw"] = [f'{{"x":{x},"y":0.3,"buttons":[]}}' for x in cells["raw_x"]]
    cells["cones_hit"] = np.cumsum(["cone" in names for names in events])
    cells["event"] = map(" ".join, events)
    if task != "lane-change":
        cells["reference_offset_m"] = [""] * len(time_s)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(cells), *zip(*cells.values(), strict=True)])
    return text.getvalue()


def scenario_csv(reactions_s):
    """The same car, with a hazard every 2 s to which it brakes after each of these times, or not at all."""
    rows = list(csv.DictReader(trial_csv(seconds=2 * len(reactions_s) + 1).splitlines()))
    for number, reaction_s in enumerate(reactions_s):
        rows[30 + 120 * number]["event"] = f"hazard:stop#{number + 1}"
        if reaction_s is not None:
            rows[30 + 120 * number + round(60 * reaction_s)]["event"] = "brake"
    text = io.StringIO()
    writer = csv.DictWriter(text, [*TRIAL_COLUMNS, *SCENARIO_COLUMNS], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def add_trial(folder, participant, condition, text, task="lane-keeping", flags=(), **settings):
    """The participant's next trial. Returns its folder."""
    number = len(list(folder.glob(f"{participant}/[0-9]*"))) + 1
    path = folder / participant / f"{number:02}-condition-{task}"
    path.mkdir(parents=True)
    usual = {
        "study": "Formulas",
        "repeat": 1,
        "practice": False,
        "device": "script",
        "camera": "chase",
        "car": "hatchback",
        "half_track_m": 0.85,
        "front_axle_m": 1.3,
        "assists": {"abs": True},
        "shaping": {"deadzone": 0.05},
        "task_options": {"seed": 1},
        "simulated": "0.01,0.1",
        "release": "0.1.0",
        "began": "2026-01-05T10:00:00+00:00",
    }
    ran = TrialSettings(
        participant=participant, number=number, condition=condition, task=task, **usual | settings
    )
    (path / "settings.json").write_bytes(msgspec.json.encode(ran))
    (path / "trial.csv").write_text(text, encoding="utf-8", newline="")
    result = TrialResult(list(flags), 1.5 * ("dropout" in flags), 0)
    (path / "result.json").write_bytes(msgspec.json.encode(result))
    return path


def add_questionnaire(folder, participant, condition, when, **ratings):
    answers = Questionnaire(participant, condition, when, dict.fromkeys(SSQ_ITEMS, 0) | ratings, True)
    (folder / participant / f"sickness-{condition}-{when}.json").write_bytes(msgspec.json.encode(answers))


def table(folder, name="measures.csv", **wanted):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def words(folder, element):
    """The text of the page's element with this id."""
    page = (folder / "report.html").read_text(encoding="utf-8")
    inside = re.search(rf'<(\w+) id="{element}">(.*?)</\1>', page, re.DOTALL)[2]
    return " ".join(html.unescape(re.sub(r"<.*?>", "", re.sub(r"</t[dh]>", " ", inside))).split())


def add_braking(folder, participant, condition, reaction_s, **more):
    text = trial_csv("braking", 4, reaction_s=reaction_s)
    return add_trial(folder, participant, condition, text, "braking", **more)
