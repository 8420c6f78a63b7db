"""`anywheel microbit flash`, on folders that act as a board's drive does."""

import contextlib
import shutil
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_microbit import drives, flashing, verification
from anywheel_protocol import Client
from tests.rigs.processes import ANYWHEEL, Hub, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine

TIMED_OUT = "error: The transfer timed out.\r\ntype: transient, user\r\n"


def mount(path, unique_id="9904aa", mode="Interface", failure=None):
    """The drive appears whole, as a real one does."""
    staged = path.with_name("staged")
    staged.mkdir()
    (staged / "DETAILS.TXT").write_text(f"# DAPLink\r\nUnique ID: {unique_id}\r\nDaplink Mode: {mode}\r\n")
    if mode == "Interface":
        (staged / "MICROBIT.HTM").write_text("<html>")
    if failure:
        (staged / "FAIL.TXT").write_text(failure)
    return staged.rename(path)


@contextlib.contextmanager
def usb_chip(drive, failure=None, then=lambda: None, back_as=None):
    """Takes the hex once it is whole, and mounts the drive anew. Yields the files that it took."""
    taken, done = [], threading.Event()

    def work():
        while not done.wait(0.05):
            for file in drive.glob("*.hex"):
                if (content := file.read_bytes()).rstrip().endswith(b":00000001FF"):
                    taken.append(content)
                    shutil.rmtree(drive.rename(drive.with_name("gone")))
                    done.wait(0.3)
                    then()
                    mount(back_as or drive, failure=failure)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield taken
    finally:
        done.set()
        thread.join()


def microbit(folder, *arguments, language="en"):
    environment = isolated_env(folder) | {"ANYWHEEL_LANG": language, "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(
        [*ANYWHEEL, "microbit", *map(str, arguments)], env=environment, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def flash(drive, *options, port=None, language="en"):
    options = ("--drive", drive, "--port", port or free_port(), *options)
    return microbit(drive.parent, "flash", *options, language=language)


def test_success_takes_one_port_from_a_running_hub_and_gives_it_back(tmp_path, hex_file):
    drive = mount(tmp_path / "MICROBIT", failure=TIMED_OUT)  # left by an earlier try
    with (
        SerialLine(tmp_path / "port") as line,
        SerialLine(tmp_path / "other") as other,
        Hub("--serial", line.path, "--serial", other.path) as hub,
        Client(hub.address) as client,
        usb_chip(drive, then=lambda: line.hold(b"1024,1,0,0\n")) as taken,
    ):
        wait_until(lambda: str(line.path) in hub.output and str(other.path) in hub.output, 30)
        status, said = flash(drive, "--serial", line.path, port=hub.port)
        assert (status, taken) == (0, [hex_file().read_bytes()])
        assert "The board works" in said
        wait_for_seat(client, steer=1.0, throttle=1.0)
        assert f"No longer reading {line.path}" in hub.output
        assert f"No longer reading {other.path}" not in hub.output


def test_a_remote_is_named_in_spanish_even_if_its_drive_comes_back_elsewhere(tmp_path):
    drive = mount(tmp_path / "MICROBIT")
    with SerialLine(tmp_path / "port") as line, usb_chip(drive, back_as=tmp_path / "MICROBIT1"):
        line.hold(b"#anywheel,1,remote,9,K472\n")
        status, said = flash(tmp_path, "--serial", line.path, "--role", "remote", "--group", 9, language="es")
    assert status == 0
    assert "El mando K472 funciona, en el grupo 9" in said


def test_the_old_program_is_no_proof(tmp_path):
    drive = mount(tmp_path / "MICROBIT")
    with SerialLine(tmp_path / "port") as line, usb_chip(drive):
        line.hold(b"512,1\n")
        status, said = flash(drive, "--serial", line.path, "--wait", 1.5)
    assert status == 2
    assert "does not send what it should" in said


def test_fail_txt_is_told_in_plain_words(tmp_path):
    drive = mount(tmp_path / "MICROBIT", failure=TIMED_OUT)  # the same failure twice running
    with usb_chip(drive, failure=TIMED_OUT):
        status, said = flash(drive)
    assert status == 2
    assert "The copy was cut short" in said
    assert "The transfer timed out." in said


def test_a_drive_that_never_answers_is_not_called_working(tmp_path):
    status, said = flash(mount(tmp_path / "MICROBIT"), "--wait", 0.2)
    assert status == 0
    assert "has not confirmed" in said


@pytest.mark.parametrize("name", ["MAINTENANCE", "E"])  # on Windows the path is only a letter
def test_nothing_is_copied_to_a_maintenance_drive(tmp_path, name):
    status, said = flash(mount(tmp_path / name, mode="Bootloader"))
    assert status == 2
    assert "without pressing the reset button" in said
    assert not list(tmp_path.rglob("*.hex"))


def test_with_two_boards_it_copies_only_to_the_one_that_is_named(tmp_path):
    first, second = mount(tmp_path / "MICROBIT", "9900bb"), mount(tmp_path / "MICROBIT 1")
    status, said = flash(tmp_path)
    assert status == 2
    assert f"{first}, {second}" in said
    assert not list(tmp_path.rglob("*.hex"))
    with usb_chip(second) as taken:
        status, said = flash(second)
    assert (status, len(taken)) == (0, 1)
    assert "took the program" in said
    assert not list(first.glob("*.hex"))


def test_no_board(tmp_path):
    status, said = microbit(tmp_path, "flash")
    assert status == 2
    assert "try another cable" in said
    status, said = flash(tmp_path)
    assert status == 2
    assert "There is no micro:bit drive" in said


def test_files_that_cannot_be_written(tmp_path):
    status, said = microbit(tmp_path, "hex", tmp_path / "missing" / "wheel.hex")
    assert status == 2
    assert "Cannot write" in said
    drive = mount(tmp_path / "MICROBIT")
    (drive / flashing.FILE_NAME).mkdir()
    status, said = flash(drive)
    assert status == 2
    assert "Cannot copy" in said


def test_the_port_is_the_one_with_the_drives_serial_number(monkeypatch):
    listed = [
        SimpleNamespace(device=device, vid=0x0D28, pid=0x0204, serial_number=number)
        for device, number in (("COM3", "9900BB"), ("COM4", "9904AA"))
    ]
    monkeypatch.setattr(verification.list_ports, "comports", lambda: listed)
    assert verification.port_of(drives.UsbDrive(Path("E"), "9904aa", False)) == "COM4"
    assert verification.port_of(drives.UsbDrive(Path("E"), "", False)) is None


def test_linux_mounts():
    table = "/dev/sda2 / ext4 rw 0 0\n/dev/sdb /media/ana\\040luz/MICROBIT vfat rw 0 0\n"
    assert drives.fat_mounts(table) == [Path("/media/ana luz/MICROBIT")]


@given(st.text())
def test_any_fail_txt_has_words(text):
    assert flashing.explain(text).key in ("fail_transfer", "fail_format", "fail_other")
