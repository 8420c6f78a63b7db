"""The second task, the switches, and the times and facts of a trial, with no hub."""

import csv
import json
from itertools import pairwise
from types import SimpleNamespace

import pytest
from pytest import approx

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.messages import PartnerState
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.tasks.detection import Detection
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from anywheel_renderer.scenes.drive.tasks.trial_log import TrialLogger

DRT = {"name": "drt"}


class Trial:
    """Calls the logger as the loop does."""

    def __init__(self, path, options=None, seat=None, info=None, **spec):
        self.info = info or {}
        self.drive = Drive(task="lane-keeping", task_options=options or {}, **spec)
        self.game, self.path, self.seat = DriveGame(self.drive), path, seat or {"kind": "script"}
        self.log = TrialLogger(self.drive.mode, self.game, TrialFile(path), real_time=True)
        self.frame(3.01, presses={"action": 1})

    def frame(self, seconds=1 / 60, **controls):
        reading = Reading(True, seats=[SeatState(status="live", **self.seat, **controls)])
        link = SimpleNamespace(reading=reading, hub_info=self.info, client=SimpleNamespace(hub_ahead_ns=0))
        self.log.send(link)
        self.game.receive(reading, {})
        self.log.heard(link)
        for _ in range(round(seconds * 360)):
            self.game.step()
            self.log.stepped()
        self.log.drawn()

    def until_lit(self):
        while not self.drive.mode.task_state.stimulus:
            self.frame()

    def finish(self):
        facts = self.log.stats()["task"]
        with self.path.open(newline="") as file:
            return list(csv.DictReader(file)), facts


def onsets_s(seed):
    detection = Detection(seed)
    return [row / 60 for row in range(60 * 900) if detection.advance(row / 60)]


def test_stimuli_come_every_3_to_5_s_as_the_seed_decides():
    gaps_s = [after - before for before, after in pairwise([0, *onsets_s(1)])]
    assert 3 <= min(gaps_s) < 3.1 and 4.9 < max(gaps_s) <= 5 + 1 / 60
    assert sum(gaps_s) / len(gaps_s) == approx(4, abs=0.1)
    assert onsets_s(1) == onsets_s(1) != onsets_s(2)


def test_an_unanswered_stimulus_is_lit_for_a_second():
    detection, lit_rows = Detection(1), 0
    for row in range(60 * 6 + 1):
        detection.advance(row / 60)
        lit_rows += detection.lit
    assert lit_rows == 60


@pytest.mark.parametrize(
    ("kind", "hold_speed", "button", "answers", "words"),
    [
        ("keyboard", True, "action", True, "press Enter"),
        ("keyboard", True, "up", False, "press Enter"),
        ("microbit", True, "up", True, "tap button B"),
        ("microbit", False, "up", False, "tap A and B together"),
    ],
)
def test_a_free_button_puts_the_light_out(tmp_path, kind, hold_speed, button, answers, words):
    trial = Trial(tmp_path / "t.csv", {"hold_speed": hold_speed}, {"kind": kind}, secondary=DRT)
    task = trial.drive.mode
    assert words in task.presentation.display(type(task.task_state)(), 0, kind).card.body
    trial.until_lit()
    trial.frame(presses={button: 1}, press_times_ns={button: (7_000_000_000,)})
    row = trial.finish()[0][-1]
    assert (row["drt_lit"], row["drt_pressed_s"]) == (("0", "7") if answers else ("1", ""))


def test_every_press_of_a_slow_frame_has_the_hubs_time_and_the_light_the_time_it_was_drawn(tmp_path):
    trial = Trial(tmp_path / "t.csv", secondary=DRT)
    trial.until_lit()
    times_ns = {"action": (1, 2_100_000_000, 2_300_000_000), "handbrake": (2_200_000_000,)}
    trial.frame(0.25, presses={"action": 2, "handbrake": 1}, press_times_ns=times_ns)
    rows, _ = trial.finish()
    assert [row["presses"] for row in rows if row["presses"]] == [
        "action@2.100000 handbrake@2.200000 action@2.300000"
    ]
    assert [row["drt_pressed_s"] for row in rows if row["drt_pressed_s"]] == ["2.1", "2.3"]
    ((onset, following),) = [pair for pair in pairwise(rows) if pair[0]["event"] == "drt"]
    assert float(onset["hub_time_s"]) < float(onset["drt_shown_s"])
    assert (onset["drt_lit"], following["drt_lit"]) == ("1", "0")


@pytest.mark.parametrize(("assist", "ratio"), [(True, 51.3), (False, 10)])
def test_the_stated_steering_ratio_is_the_one_in_the_log(tmp_path, capsys, assist, ratio):
    wheel = {"kind": "gamepad", "name": "G29", "raw": {"wheel_deg": 0.0}}
    trial = Trial(tmp_path / "t.csv", seat=wheel, steering_assist=assist)
    trial.frame(7)
    trial.frame(0.3, steer=0.02)
    rows, facts = trial.finish()
    assert facts["effective_steering_ratio"] == approx(ratio, rel=0.02)
    assert float(rows[-1]["wheel_deg"]) / float(rows[-1]["road_wheel_deg"]) == approx(ratio, rel=0.03)
    assert (facts["steering_ratio"], facts["device_name"], facts["assist_with_wheel"]) == (10, "G29", assist)
    assert facts["began_at_s"] + float(rows[-1]["time_s"]) == approx(trial.drive.time_s, abs=1 / 60)
    assert capsys.readouterr().err.count("steering assist is on") == assist


def test_the_count_and_the_arrows_can_be_hidden(tmp_path):
    panels = [Drive(task="braking", show_count=shown).state().display.panel for shown in (True, False)]
    assert [(bool(panel.figure), panel.done) for panel in panels] == [(True, 0), (False, None)]
    road = tmp_path / "road.csv"
    road.write_text("x,y\n0,0\n100,0\n200,10\n")
    shown, hidden = (Drive(road, task="lane-keeping", show_arrows=it).state().display for it in (True, False))
    assert shown.props and "arrows" in shown.card.body
    assert not hidden.props and "arrows" not in hidden.card.body


def test_a_trial_keeps_its_mappings_and_counts_the_silence_of_its_pedals(tmp_path):
    wheel, gas = ({control: {"channel": "a", "rest": 1, "full": 9}} for control in ("left", "throttle"))
    info = {"mappings": {"script:w": wheel, "board:p": gas}, "shaping": {"board": {"delay_ms": 5}}}
    trial = Trial(tmp_path / "t.csv", seat={"kind": "script", "source": "script:w"}, info=info)
    for seconds, live in ((1, False), (1, True), (0.5, False)):
        trial.frame(seconds, partners=[PartnerState("board:p", "board", "Uno", ["pedals"], live)])
    _, facts = trial.finish()
    assert (facts["mapping"], facts["dropout_s"]) == (wheel, 0.5)
    assert facts["partners"] == [
        {
            "device": "board",
            "device_name": "Uno",
            "gives": ["pedals"],
            "mapping": gas,
            "shaping": {"delay_ms": 5},
        }
    ]


def test_a_trial_logs_a_boards_channels_exactly(tmp_path):
    trial = Trial(tmp_path / "t.csv", seat={"kind": "board"})
    trial.frame(channels={"gas": 800.0, "pulse": 71.123456789})
    trial.frame()
    raws = [json.loads(row["raw"]) for row in trial.finish()[0][-2:]]
    assert raws == [{"channels": {"gas": 800, "pulse": 71.123456789}}, {}]
