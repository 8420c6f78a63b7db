"""The check of a command's files, and the writing of a file whole or not at all."""

import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from anywheel_hub.host_key import host_key
from anywheel_hub.web.certificate import server_context
from anywheel_plumbing.drafts import draft_of, open_draft, remove_abandoned_drafts
from anywheel_protocol import UserError
from anywheel_protocol.keys import make_keys
from anywheel_protocol.outputs import check_files, save_output
from anywheel_protocol.recording import Writer
from anywheel_study.study_file import write_example
from tests.rigs.disks import contents, fill, small_disk, usb_stick

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and modes")

HALF_WRITER = """
import pathlib, sys
from anywheel_plumbing.drafts import open_draft
with open_draft(pathlib.Path("out.csv")) as file:
    file.write(b"half"), file.flush(), print(flush=True), sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def names(folder):
    """Other names of t.csv, which need not exist."""
    Path("sub").mkdir()
    Path("link.csv").symlink_to("t.csv")
    Path("here").symlink_to(".")
    return [Path("t.csv"), folder / "t.csv", Path("sub/../t.csv"), Path("link.csv"), Path("here/t.csv")]


@posix
def test_an_input_is_known_by_any_of_its_names(names):
    Path("t.csv").write_text("mine")
    os.link("t.csv", "hard.csv")
    for name in [*names, Path("hard.csv")]:
        for world, telemetry in ((name, Path("t.csv")), ("t.csv", name)):
            with pytest.raises(UserError, match=r"--telemetry .* would overwrite --world .* another name"):
                check_files({"--world": world}, {"--telemetry": telemetry})
    assert Path("t.csv").read_text() == "mine"


@posix
def test_two_new_outputs_are_known_by_any_of_their_names_and_none_is_left(names):
    for name in names:
        with pytest.raises(UserError, match=r"--stats .* and --telemetry .* two outputs"):
            check_files({}, {"--stats": name, "--telemetry": Path("t.csv")})
        assert not Path("t.csv").exists() and Path("link.csv").is_symlink()


def test_letter_case_counts_as_the_disk_counts_it(folder):
    Path("probe").touch()
    outputs = {"--stats": Path("a.csv"), "--telemetry": Path("A.CSV")}
    if Path("PROBE").exists():
        with pytest.raises(UserError, match="two outputs"):
            check_files({}, outputs)
    else:
        check_files({}, outputs)
    assert list(contents(folder)) == ["probe"]


def test_on_a_usb_stick_other_letter_case_is_the_same_file(folder):
    with usb_stick(folder / "stick") as stick:
        (stick / "maps").mkdir()
        save_output(stick / "maps/t.csv", b"mine", new=True)
        with pytest.raises(UserError, match="would overwrite"):
            check_files({"--world": stick / "maps/t.csv"}, {"--telemetry": stick / "Maps/T.CSV"})
        with pytest.raises(UserError, match="two outputs"):
            check_files({}, {"--stats": stick / "a.csv", "--telemetry": stick / "A.csv"})
        assert contents(stick) == {"maps/t.csv": b"mine"}


@pytest.mark.parametrize("name", ["hub.toml", "best-laps.json", "best-maze-roll.json", "client-key.toml"])
def test_the_settings_folders_files_need_no_flag_to_be_spared(name):
    with pytest.raises(UserError, match=f"Anywheel's own {name}"):
        check_files({}, {"--stats": Path(name)})


@pytest.mark.parametrize("name", [".", "missing/a.csv", "x" * 300])
def test_a_place_that_cannot_be_written_is_found_before_the_run(name):
    with pytest.raises(UserError, match="Cannot write"):
        check_files({}, {"--stats": Path(name)})


@posix
def test_devices_and_pipes_are_written_and_never_replaced():
    os.mkfifo(pipe := Path("pipe"))
    check_files({}, {"--stats": Path(os.devnull), "--telemetry": Path(os.devnull), "--trial": pipe})
    writer = threading.Thread(target=save_output, args=(pipe, b"all"))
    writer.start()
    assert pipe.read_bytes() == b"all" and pipe.is_fifo()
    writer.join()


@posix
def test_a_replaced_file_keeps_its_link_and_its_mode(names):
    Path("t.csv").touch(0o640)
    save_output(Path("link.csv"), b"new")
    assert Path("link.csv").is_symlink() and Path("t.csv").read_bytes() == b"new"
    assert stat.S_IMODE(Path("t.csv").stat().st_mode) == 0o640


def test_a_kill_leaves_the_old_file_and_the_next_writer_removes_the_draft(folder):
    Path("out.csv").write_bytes(b"old")
    Path("out.csv.mine.part").write_bytes(b"mine")
    before = contents(folder)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HALF_WRITER], **pipes) as writer:
        writer.stdout.readline()
        remove_abandoned_drafts(folder)
        writer.kill()
    assert sorted(contents(folder).values()) == [b"half", b"mine", b"old"]
    save_output(Path("out.csv"), b"new")
    assert contents(folder) == before | {"out.csv": b"new"}


def test_a_new_file_gives_way_to_one_that_appears_meanwhile(folder):
    with pytest.raises(FileExistsError), open_draft(Path("a.csv"), new=True):
        Path("a.csv").write_bytes(b"mine")
    assert contents(folder) == {"a.csv": b"mine"}


def test_a_draft_by_name_takes_the_files_place(folder):
    with draft_of(Path("a.csv")) as draft, draft.open("xb") as file:
        file.write(b"new")
    assert contents(folder) == {"a.csv": b"new"}


def test_a_full_disk_is_left_as_it_was(folder):
    with small_disk(folder / "disk") as disk:
        (disk / "old.png").write_bytes(b"old")
        fill(disk)
        for write in (
            lambda: save_output(disk / "old.png", b"new"),
            lambda: write_example(disk / "study.toml"),
        ):
            with pytest.raises(UserError, match=r"No space left.*Make room"):
                write()
        warnings = []
        Writer(disk / "a.awr", "hub", {}, warnings.append).close()
        assert len(host_key(disk)) == 32 and len(warnings) == 1
        server_context(disk / "hub-certificate.pem", ["127.0.0.1"])
        fill(disk, leave_bytes=4096)  # for one key, and not for both
        with pytest.raises(UserError, match="No space left"):
            make_keys(disk)
        assert contents(disk) == {"old.png": b"old"}
