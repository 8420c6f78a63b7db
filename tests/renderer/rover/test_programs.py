"""Programs run in their real process, and whatever they do stops only the robot."""

import codecs

import pytest

from anywheel_protocol import UserError
from anywheel_renderer.scenes.rover.bodies import STEP_HZ
from anywheel_renderer.scenes.rover.game import Rover
from anywheel_renderer.scenes.rover.program import Program
from anywheel_renderer.scenes.rover.program_file import find_program, read_program


@pytest.fixture
def load(tmp_path):
    programs = []

    def loaded(source, patience_s=60):
        path = tmp_path / "rover.py"
        path.write_bytes(codecs.BOM_UTF8 + source.replace("\n", "\r\n").encode())
        programs.append(Program(path, patience_s))
        return Rover(programs[-1])

    yield loaded
    for program in programs:
        program.close()


def play(rover, seconds):
    for _ in range(round(seconds * STEP_HZ)):
        rover.step()
    return rover


@pytest.mark.parametrize(
    ("mistake", "reason", "line", "words"),
    [
        ("def f():\n    return 1 / 0\nf()", "error", 4, "ZeroDivisionError"),
        ("if True\n    pass", "error", 3, "SyntaxError"),
        ("def f(): f()\nf()", "error", 3, "RecursionError"),
        ("input()", "error", 3, "EOFError"),
        ("exit()", "exited", 3, "exit()"),
        ("motors(float('nan'), 1)", "bad_motor", 3, "nan"),
        ("motors(1, 'fast')", "bad_motor", 3, "'fast'"),
        ("wait(-1)", "bad_wait", 3, "-1"),
        ("bumper('back')", "bad_side", 3, "'back'"),
        ("while bumper: pass", "endless", 3, "wait()"),
        ("while True: print('again')", "endless", 3, "wait()"),
        ("import os; os._exit(1)", "died", 3, "Python"),
    ],
)
def test_a_mistake_is_shown_with_its_line_and_stops_the_motors(load, capsys, mistake, reason, line, words):
    rover = play(load(f"motors(1, 1)\nwait(0.1)\n{mistake}\n"), 0.2)
    ending, terminal = rover.program.ending, capsys.readouterr()
    assert (ending.reason, ending.line, rover.robot.motors) == (reason, line, (0, 0))
    assert words in ending.message and ending.code and ending.code in mistake
    assert all(part in terminal.err for part in (rover.program.place, ending.message, ending.code))
    assert len(terminal.out) < 11_000


def test_a_line_that_never_returns_is_stopped_by_the_clock(load):
    ending = play(load("x = 1\nsum(range(10**15))\n", patience_s=1.5), 0.1).program.ending
    assert (ending.reason, ending.line) == ("stuck", 2)


def test_a_loop_that_only_polls_a_sensor_reaches_the_wall_and_prints(load, capsys):
    source = "motors(5, 5)\nwhile not bumper():\n    pass\nprint('¡ay!', bumper('left'), round(clock()))\n"
    rover = play(load(source), 4)
    assert not rover.program.ending.failed and rover.senses.bumper
    assert capsys.readouterr().out == "¡ay! True 3\n" and "¡ay! True 3" in rover.program.printed


def test_restarting_reads_the_file_again(load):
    rover = play(load("motors(1, 1\n"), 0.1)
    assert rover.program.ending.failed
    rover.program.path.unlink()
    rover.restart()
    assert play(rover, 0.1).program.ending.reason == "unreadable"
    rover.program.path.write_text("import rover, time\nrover.motors(0.5, 1)\ntime.sleep(1)\n")
    rover.restart()
    assert play(rover, 1).robot.motors == (0.5, 1) and not rover.program.ending
    assert play(rover, 0.01).program.ending.reason == "finished"


def test_a_missing_or_binary_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="line-follower"):
        find_program(str(tmp_path / "missing.py"))
    (tmp_path / "picture.py").write_bytes(b"\x89PNG\0\0")
    with pytest.raises(UserError, match=r"picture\.py"):
        find_program(str(tmp_path / "picture.py"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "rover.py").write_bytes("# año\r\nwait()\r\n".encode(encoding))
    assert read_program(tmp_path / "rover.py") == "# año\nwait()\n"
