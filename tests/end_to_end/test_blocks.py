"""The real blocks, through a real hub: in a window, in a terminal and on a matrix."""

import contextlib
import os
import re
import subprocess
import sys

import pytest
from unicorn import arm_const as arm

from anywheel_microbit.build import build_hex
from anywheel_microbit.roles import Program, Role
from tests.rigs.availability import require
from tests.rigs.desktop import Desktop
from tests.rigs.microbit_v2 import APPLICATION, HANDLER_RETURNS_TO, VECTORS, MicrobitV2
from tests.rigs.processes import ANYWHEEL, Hub, Phone, free_port, isolated_env, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.simulator import Simulator, run_anywheel

# Left alone, these leave a gap. The first must be turned flat and moved to the right wall.
NEEDS_A_PLAYER = ("--pieces", "<2,2,5><2,1,1><1,1,4>")
NEEDS_A_TURN = ("--pieces", "<2,2,7><2,1,1><1,1,4>")
SET_UP = bytes.fromhex("0f00 0900 0b07 0a02 0c01")
L_AT_THE_TOP = SET_UP + bytes.fromhex("010e 0208 0300 0400 0500 0600 0700 0800")
L_ON_THE_FLOOR = SET_UP + bytes.fromhex("0100 0200 0300 0400 0500 0600 070e 0808")


class Pty:
    """A terminal or a serial port, and all that has been written to it."""

    def __init__(self):
        self.near, self.far = os.openpty()
        os.set_blocking(self.near, False)
        self._written = b""

    def read(self):
        with contextlib.suppress(BlockingIOError):
            while more := os.read(self.near, 65536):
                self._written += more
        return self._written


@pytest.fixture
def pty():
    require(sys.platform != "win32", "a pty")
    opened = Pty()
    yield opened
    os.close(opened.near)
    os.close(opened.far)


class BoardWithMatrix(MicrobitV2):
    """A V2 board that keeps what it sent over SPI each time that pin 16 rose."""

    SPI, SPI_IRQ, PIN_16_HIGH, PIN_16_LOW = 0x40023000, 35, (0x50000808, 4), (0x5000080C, 4)

    def __init__(self, hex_file):
        self.latched, self._shifted = [], b""
        super().__init__(hex_file)

    def _on_write(self, cpu, offset, size, value, start):
        super()._on_write(cpu, offset, size, value, start)
        if start + offset == self.SPI + 0x10:  # start sending
            self._shifted += cpu.mem_read(*(self._registers[self.SPI + at] for at in (0x544, 0x548)))
            self._registers[self.SPI + 0x118] = 1  # sent
        elif (start + offset, value) == self.PIN_16_LOW:
            self._shifted = b""
        elif (start + offset, value) == self.PIN_16_HIGH and self._shifted:
            self.latched.append(self._shifted)

    def _take_interrupts(self):
        super()._take_interrupts()
        cpu = self._cpu
        if self._registers[self.SPI + 0x118] and not cpu.reg_read(arm.UC_ARM_REG_PRIMASK):
            interrupted, vector = cpu.context_save(), 16 + self.SPI_IRQ
            cpu.reg_write(arm.UC_ARM_REG_XPSR, 1 << 24 | vector)
            cpu.reg_write(arm.UC_ARM_REG_SP, (cpu.reg_read(arm.UC_ARM_REG_SP) - 128) & ~7)
            cpu.reg_write(arm.UC_ARM_REG_LR, HANDLER_RETURNS_TO | 1)
            handler = self._word((self._registers[VECTORS] or APPLICATION) + 4 * vector)
            cpu.emu_start(handler | 1, HANDLER_RETURNS_TO, count=1_000_000)
            cpu.context_restore(interrupted)


def test_a_phone_turns_moves_and_drops_pieces_to_clear_a_row(hub):
    options = ("--terminal", "--seconds", 600, *NEEDS_A_PLAYER)  # or it would end with the last piece
    with Phone(hub) as phone, Simulator(hub.address, *options, scene="blocks") as scene:
        phone.hold(x=1.0, y=1.0)
        scene.wait_for(lambda row: (row["rotation"], row["column"]) == (3, 6), "a flat piece at the wall")
        phone.hold(y=-1.0)
        scene.wait_for(lambda row: row["rows_cleared"], "a full row")
        assert scene.stop()["score"] == 10


def test_a_microbit_rotates_with_b_and_moves_by_tilt(tmp_path):
    with (
        SerialLine(tmp_path / "board") as board,
        Hub("--serial", board.path) as hub,
        Simulator(hub.address, "--terminal", "--pieces", "<2,2,2>", scene="blocks") as scene,
    ):
        board.hold(b"900,1\n")
        scene.wait_for(lambda row: row["rotation"] == 3 and row["column"] > 1, "a turn and a move")


def test_the_windows_keys_clear_a_row_and_its_leds_show_what_is_left(hub):
    def red_leds():
        """On the bottom row."""
        picture = desktop.picture((0, 0, 480, 360))
        return [column for column in range(1, 9) if picture[258, 123 + 26 * column] @ (1, -1, 0) > 120]

    window = ("--size", "480x360", "--quality", "low", *NEEDS_A_TURN)
    with Desktop() as desktop, Simulator(hub.address, *window, scene="blocks", env=desktop.env) as scene:
        desktop.focus("Anywheel")
        desktop.xdotool("key", "r", "Up", "keydown", "Down")
        scene.wait_for(lambda row: row["rows_cleared"], "a full row")
        wait_until(lambda: red_leds() == [4, 5], 30, "the top of the square")


def test_the_terminal_plays_with_no_opengl_and_is_left_as_it_was(hub, pty, tmp_path):
    import termios

    before = termios.tcgetattr(pty.far)
    with (tmp_path / "imports.txt").open("wb") as imports:
        game = subprocess.Popen(
            [*ANYWHEEL, "blocks", "--terminal", "--hub", str(hub.address), *NEEDS_A_TURN],
            stdin=pty.far,
            stdout=pty.far,
            stderr=imports,
            env=isolated_env(tmp_path) | {"TERM": "xterm", "PYTHONPROFILEIMPORTTIME": "1"},
        )
    try:
        wait_until(lambda: b"Up: rotate" in pty.read() and b"Keyboard: " in pty.read(), 30, "the controls")
        os.write(pty.near, b"\x1b[A")

        def finished():
            os.write(pty.near, b"\x1b[B")
            return b"All pieces played" in pty.read()

        wait_until(finished, 30, "the last piece")
        os.write(pty.near, b"q")
        wait_until(lambda: pty.read() and game.poll() is not None, 30, "the game to end")
    finally:
        game.kill()
    assert game.wait() == 0 and termios.tcgetattr(pty.far) == before
    assert re.search(rb"Score\D+(\d+m)?10\b", pty.read().rpartition(b"\x1b[?1049l")[2])
    lines = (tmp_path / "imports.txt").read_text().splitlines()
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
    assert "anywheel_renderer" in loaded and not loaded & {"moderngl", "glcontext", "pyglet", "OpenGL"}


def test_the_matrix_port_gets_the_set_up_and_then_the_eight_rows(hub, pty, tmp_path):
    options = ("--terminal", "--fast", "--pieces", "<3,2,5>", "--matrix", os.ttyname(pty.far))
    done = run_anywheel(tmp_path, "blocks", "--hub", hub.address, *options)
    assert done.returncode == 0 and "| . . . . # # # . |" in done.stdout, done.stderr
    sent = pty.read()
    assert sent.endswith(L_ON_THE_FLOOR) and sent.count(SET_UP) * len(L_ON_THE_FLOOR) == len(sent)


def test_a_missing_matrix_port_is_named(tmp_path):
    done = run_anywheel(tmp_path, "blocks", "--hub", f"127.0.0.1:{free_port()}", "--matrix", "nowhere")
    assert done.returncode == 2 and "Cannot open nowhere" in done.stderr and "Traceback" not in done.stderr


def test_the_firmware_latches_each_pair_and_skips_a_frame_that_lost_a_byte(tmp_path):
    (tmp_path / "matrix.hex").write_bytes(build_hex(Program(Role.MATRIX)))
    board = BoardWithMatrix(tmp_path / "matrix.hex")
    board.run(0.5)
    for frame in (L_AT_THE_TOP, L_AT_THE_TOP[:13] + L_AT_THE_TOP[14:], L_ON_THE_FLOOR):
        board.type(frame)
        board.run(0.05)
    assert {len(pair) for pair in board.latched} == {2}
    assert b"".join(board.latched) == L_AT_THE_TOP + L_ON_THE_FLOOR
