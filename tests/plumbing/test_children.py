import os
import subprocess
import sys

import pytest

from anywheel_plumbing.children import Child, python_command, run_child

FOREVER = "import threading; threading.Event().wait()"


def program(text):
    return [sys.executable, "-c", text]


def test_a_child_is_asked_to_stop_at_the_end_of_its_block():
    with Child(program("import sys; sys.stdin.read(); sys.exit(7)")) as child:
        assert child.poll() is None
    assert child.returncode == 7


def test_a_child_that_does_not_stop_is_killed_and_may_be_stopped_again():
    with Child(program(FOREVER)) as child:
        child.stop(patience_s=0.1)
        assert child.returncode not in (None, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not tell a process's group")
@pytest.mark.parametrize("hears_ctrl_c", [True, False])
def test_a_child_shares_the_terminals_process_group_unless_told_not_to(hears_ctrl_c):
    with Child(program("import sys; sys.stdin.read()"), hears_ctrl_c=hears_ctrl_c) as child:
        assert (os.getpgid(child.pid) == os.getpgid(0)) == hears_ctrl_c


def test_a_file_in_the_current_folder_does_not_replace_a_module(tmp_path, monkeypatch):
    (tmp_path / "platform.py").write_text("print('a pupil wrote this')")
    monkeypatch.chdir(tmp_path)
    output = run_child(python_command("platform")).stdout
    assert output and b"pupil" not in output


def test_a_failure_carries_its_messages_in_utf_8(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run_child(program("import os, sys; sys.exit(os.environ['WORD'])"), env={"WORD": "camión"})
    assert failure.value.stderr.decode().strip() == "camión"


def test_a_command_that_takes_too_long_is_ended():
    with pytest.raises(subprocess.TimeoutExpired):
        run_child(program(FOREVER), timeout_s=0.1)
