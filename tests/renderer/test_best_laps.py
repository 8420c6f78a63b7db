"""Whose laps go on which board, and a file of them that several simulators share."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.physics.car_files import car_file
from anywheel_renderer.physics.spec import load_car
from tests.rigs.disks import fill, small_disk

VALLEY = DriveSpec()
RELEASED = {
    "version": 1,
    "cleared_by": "old hub:1",
    "courses": {
        course: [{"name": "Ana", "seconds": 77.5, "day": "2026-12-25"}]
        for course in ("valley/1/Sport", "valley/1/Van", "track.csv/1/Hatch")
    },
}
ADD_TEN = """
import pathlib, sys
from anywheel_renderer import best_laps
best_laps._LOCK_WAIT_S = 60  # the others' twenty saves can take seconds on a busy disk
laps = best_laps.BestLaps(pathlib.Path(sys.argv[1]), sys.argv[2])
print(flush=True), sys.stdin.read()
for lap in range(10):
    laps.add("Ana", 60 + lap)
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    return tmp_path / "best-laps.json"


def names(board):
    return [lap.name for lap in board.laps]


def car(folder, name, mass_kg):
    (path := folder / "car.toml").write_text(f'version = 1\nname = "{name}"\n[body]\nmass_kg = {mass_kg}\n')
    return load_car(str(path))


def test_two_simulators_keep_and_show_each_others_laps(book):
    one, two = BestLaps(book, "course"), BestLaps(book, "course")
    one.add("Ana", 70)
    two.add("Ben", 60)
    one.add("Cai", 80)
    assert names(one) == names(two) == names(BestLaps(book, "course")) == ["Ben", "Ana", "Cai"]


def test_simulators_that_write_at_the_same_moment_lose_nothing(book):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", ADD_TEN, book, course], **pipes) for course in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    assert [len(BestLaps(book, course).laps) for course in "abc"] == [10, 10, 10]


def test_a_request_to_clear_is_obeyed_once_for_each_course_being_driven(book):
    one, same, other, elsewhere = (BestLaps(book, course) for course in "aabc")
    for board in (one, other, elsewhere):
        board.add("Ana", 70)
    one.clear_once("hub:1")
    one.add("Ben", 60)
    for board in (same, other, one, BestLaps(book, "c")):
        board.clear_once("hub:1")
    assert (names(same), names(other), names(elsewhere)) == (["Ben"], [], ["Ana"])


def test_a_lap_that_a_full_disk_refused_is_saved_with_the_next(tmp_path, capsys):
    with small_disk(tmp_path / "disk") as disk:
        board = BestLaps(book := disk / "best-laps.json", "course")
        board.add("Ana", 70)
        fill(disk)
        board.add("Ben", 60)
        assert (names(board), names(BestLaps(book, "course"))) == (["Ben", "Ana"], ["Ana"])
        assert "No space left" in capsys.readouterr().out
        (disk / "filler").unlink()
        board.add("Cai", 80)
        assert names(BestLaps(book, "course")) == ["Ben", "Ana", "Cai"]


def test_a_car_that_only_has_a_shipped_cars_name_gets_its_own_board(book, tmp_path):
    board_for(VALLEY, "valley", car(tmp_path, "Sport", 1100)).add("Ben", 50)
    assert names(board_for(VALLEY, "valley", load_car("sport"))) == []
    assert names(board_for(VALLEY, "valley", car(tmp_path, "Sport", 1100))) == ["Ben"]


def test_an_unchanged_copy_of_a_shipped_car_shares_its_board(book, tmp_path):
    (copy := tmp_path / "copy.toml").write_text("# mine\n" + car_file("sport").read_text("utf-8"), "utf-8")
    board_for(VALLEY, "valley", load_car(str(copy))).add("Ben", 50)
    assert names(board_for(VALLEY, "valley", load_car("sport"))) == ["Ben"]


def test_two_cars_or_maps_with_one_name_have_a_board_each(book, tmp_path):
    def board(mass_kg, track, **crop):
        (path := tmp_path / "track.csv").write_text(track)
        return board_for(replace(VALLEY, world=str(path), **crop), "track.csv", car(tmp_path, "Van", mass_kg))

    board(1400, "0,0").add("Ana", 70)
    board(1100, "0,0").add("Ben", 70)
    board(1400, "1,1").add("Cai", 70)
    assert [names(board(*it)) for it in ((1400, "0,0"), (1100, "0,0"), (1400, "1,1"))] == [
        ["Ana"],
        ["Ben"],
        ["Cai"],
    ]
    assert names(board(1400, "0,0", radius_m=300)) == []


def test_a_released_file_opens_whole_and_stays_whole(book, tmp_path):
    book.write_text(json.dumps(RELEASED))
    (track := tmp_path / "track.csv").write_text("0,0")
    boards = [
        board_for(VALLEY, "valley", load_car("sport")),
        board_for(VALLEY, "valley", car(tmp_path, "Van", 1400)),
        board_for(replace(VALLEY, world=str(track)), "track.csv", load_car("hatch")),
    ]
    for board in boards:
        board.clear_once("old hub:1")
        board.add("Ben", 80)
    assert [names(board) for board in boards] == [["Ana", "Ben"]] * 3
    saved = json.loads(book.read_text())
    assert (saved["version"], {key: laps[:1] for key, laps in saved["courses"].items()}) == (
        1,
        RELEASED["courses"],
    )
