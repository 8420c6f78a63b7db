"""The experimenter's page and the simulator's end of it, with no window and no hub."""

import json
import urllib.request
from types import SimpleNamespace

import msgspec
import pytest

from anywheel_protocol.supervision import Orders
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.tasks.supervision import Supervision
from anywheel_study.experimenter.desk import Desk
from anywheel_study.experimenter.page import ExperimenterPage
from anywheel_study.folder import Folder, save
from anywheel_study.plan import Participant, steps_for
from anywheel_study.results import TrialResult
from anywheel_study.study_file import parse_study
from tests.rigs.processes import wait_until
from tests.study.test_questionnaire import post

STUDY = """
name = "Desk"
questionnaire = false
practice = 0
repeats = 3
questionnaires = [{ use = "nasa-tlx", when = "after-trial" }]
condition = [{ name = "a", device = "phone" }]
task = [{ name = "obstacle" }]
"""


@pytest.fixture
def lab(tmp_path):
    """The first trial and its questionnaire are done, and the second has been started."""
    study = parse_study(STUDY, tmp_path / "study.toml")
    folder, steps = Folder(tmp_path, study), steps_for(study, Participant(1))
    save(folder.place(steps[0]) / "result.json", TrialResult(["reset"], 0, 0))
    folder.place(steps[1]).write_text("{}")
    desk = Desk(study, folder, {})
    desk.begin(Participant(1), steps[2])
    drive = Drive(task="obstacle")
    game, logged = DriveGame(drive), []
    with ExperimenterPage(study.name, desk, "en") as page:
        hook = Supervision(page.simulator_link, drive.mode, game, logged.append)
        yield SimpleNamespace(**locals())
        hook.close()


def drive_on(lab, seconds):
    for _ in range(round(seconds * 60)):
        lab.drive.step(0, 1, 0, seconds=1 / 60)
        lab.hook.stepped()
    lab.game.step()


def notes(lab):
    kept = [json.loads(path.read_bytes()) for path in sorted(lab.tmp_path.glob("P01/notes/*"))]
    return [(note["kind"], note["trial"], note["text"]) for note in kept]


def state(lab, language="en"):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{lab.page.link}?state={language}") as reply:
        return json.load(reply)


def test_the_simulator_reports_the_road_and_obeys_a_pause(lab):
    drive_on(lab, 6)
    assert post(f"{lab.page.link}?pause", "") == 200
    wait_until(lambda: lab.hook.send(None) or (state(lab)["progress"] and lab.hook.paused), what="the pause")
    progress = state(lab)["progress"]
    assert progress["time_s"] == pytest.approx(2, abs=0.05) and 0 < progress["done"] < 0.2
    assert progress["cones"] and progress["events"] == [[0, "start"]]
    (east, north), right, left = (
        progress["car"]["centre"],
        progress["lines"][0][10],
        progress["lines"][-1][10],
    )
    assert right[1] < north < left[1] and east == pytest.approx(left[0], abs=0.5)
    assert lab.hook.state.display.card.title == "Paused" and lab.game.state.display.card is None


def test_only_a_pause_while_driving_is_marked_and_ends_with_a_countdown(lab):
    hook, task = lab.hook, lab.drive.mode
    hook.obey(Orders(pause=True), 0)
    hook.obey(Orders(), 1)
    assert not hook.paused and hook.stats() == {"pauses": []}
    drive_on(lab, 5)
    for pause, now_s in ((True, 10), (False, 12), (True, 14), (False, 20), (False, 22.9)):
        hook.obey(Orders(pause), now_s)
        assert hook.paused
    hook.obey(Orders(), 23)
    assert not hook.paused and hook.stats() == {"pauses": [{"time_s": task.now.time_s, "lasted_s": 13}]}
    assert lab.logged == ["resumed"]
    hook.obey(Orders(pause=True, stop=True), 30)
    assert hook.finished and not hook.paused


def test_a_finished_trial_can_be_repeated_until_the_next_begins_and_is_set_aside_whole(lab):
    def repeat(*numbers):
        return [post(f"{lab.page.link}?repeat", number) for number in numbers]

    waiting = lab.hook.progress(60)
    lab.desk.hear(msgspec.structs.replace(waiting, phase="countdown"))
    assert repeat("1") == [409]
    assert not lab.desk.hear(waiting).stop
    assert repeat("3", "2", "one", "1", "1") == [409, 409, 400, 200, 409]
    assert lab.desk.hear(waiting).stop
    (trial,) = lab.desk.take_repeats()
    lab.folder.take_back(trial)
    assert lab.folder.steps_left(Participant(1)) == lab.steps
    assert sorted(path.name for path in lab.tmp_path.glob("P01/unfinished/01-a-obstacle-attempt-1/*")) == [
        "questionnaire-nasa-tlx.after-trial-01.json",
        "result.json",
    ]
    assert notes(lab) == [("repeat", 1, "")]


def test_only_this_computer_with_the_link_is_heard_and_notes_outlast_the_runner(lab):
    link = lab.page.link
    assert lab.page.server_address[0] == "127.0.0.1"
    assert post(f"{link[:-1]}?pause", "") == 404 and not lab.desk.is_paused
    assert [post(f"{link}?note", text) for text in ("tosió", " ", "x" * 2001)] == [200, 400, 400]
    later = Desk(lab.study, lab.folder, {})
    later.begin(Participant(1), lab.steps[3])
    later.write("again")
    assert notes(lab) == [("note", 2, "tosió"), ("note", None, "again")]
    assert [note.text for note in later.state("en")["notes"]] == ["tosió", "again"]
    assert state(lab, "es")["steps"][1]["title"] == "Cuestionario nasa-tlx"


def test_a_pause_holds_even_if_it_cannot_be_written(lab):
    (lab.tmp_path / "P01/notes").touch()
    assert post(f"{lab.page.link}?pause", "") == 500 and lab.desk.is_paused
    assert post(f"{lab.page.link}?repeat", "1") == 500 and not lab.desk.take_repeats()
