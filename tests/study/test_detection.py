import pytest

from anywheel_study.measures.detection import detection_scores
from anywheel_study.report.trial_file import parse_trial


def trial(shown, pressed, seconds=30, separator=","):
    """The hub's clock is 5,000 s ahead of the trial's."""
    lines = ["time_s,speed_mps,event,drt_shown_s,drt_pressed_s"]
    for row in range(seconds * 20 + 1):
        cells = [
            next((f"{5000 + t:.6f}" for t in times if int(t * 20) == row), "") for times in (shown, pressed)
        ]
        lines.append(f"{row / 20},16.5,,{cells[0]},{cells[1]}")
    text = "\n".join(lines)
    if separator == ";":
        text = text.replace(",", ";").replace(".", ",")
    return parse_trial(text.encode(), ["time_s"])


@pytest.mark.parametrize("separator", ",;")
def test_hits_are_from_100_to_2500_ms_and_the_reaction_time_is_their_mean(separator):
    shown = [3, 7, 11, 15, 19, 23, 28]
    pressed = [3.099, 7.1, 13.5, 17.501, 19.05, 19.4, 19.9, 28.3]
    scores = detection_scores(trial(shown, pressed, separator=separator))
    assert scores["drt_hit_rate"].value == 0.5  # the last stimulus came too late to count
    assert scores["drt_reaction_time"].value == pytest.approx((0.1 + 2.5 + 0.4) / 3)
    assert scores["drt_hit_rate"].note == "3 of 6 stimuli"


def test_without_a_hit_or_a_stimulus_a_value_is_missing():
    assert [score.value for score in detection_scores(trial([3], [])).values()] == [0, None]
    assert [score.value for score in detection_scores(trial([], [1], seconds=2)).values()] == [None, None]


def test_a_trial_without_the_task_has_no_such_scores():
    assert detection_scores(parse_trial(b"time_s,event\n0,\n0.1,\n", ["time_s"])) == {}
