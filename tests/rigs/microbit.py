"""A micro:bit V1 in QEMU, running real firmware, with its serial line on a pty.

QEMU's board has no usable accelerometer. The rig stops the CPU at each access to the I2C data registers,
through QEMU's debugger port, and answers as an MMA8653 would. The buttons are GPIO pins, set through qtest.
It has no radio either. The same trick lets firmware send packets, but none can be received.
"""

import contextlib
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Self

import micropython_microbit_fs as microbit_fs
import universal_hex

from tests.rigs.availability import require
from tests.rigs.processes import wait_until

QEMU = "qemu-system-arm"
WHEEL_PROGRAM = Path(__file__).with_name("wheel_program.py.txt")

PIN_A, PIN_B, PIN_SENSOR_READY = 17, 26, 28  # all active low
PIN_LEVELS, LED_COLUMNS, LED_ROWS = 0x50000504, 0x1FF0, 0xE000  # a column is active low
I2C_RECEIVE, I2C_TRANSMIT = 0x40003518, 0x4000351C
RADIO_SEND, RADIO_PACKET = 0x40001000, 0x40001504
RADIO_TUNING = (0x40001508, 0x40001510, 0x4000151C, 0x40001524)  # frequency, data rate, address and group
RADIO_ANSWERS = {0x40001100: 1, 0x4000110C: 1, 0x40001110: 1, 0x40001518: 32}  # ready, sent, off, length
PROGRAM_COUNTER = 15
X_HIGH, X_LOW, Z_HIGH, Z_LOW, WHO_AM_I = 0x01, 0x02, 0x05, 0x06, 0x0D  # the sensor's registers
MMA8653_ID = 0x5A
MG_PER_COUNT = 4
SAMPLE_EVERY_S = 0.02
V1_BOARD_ID = 0x9900


def build_hex(program: str, version: int = 1) -> str:
    """MicroPython for a V1 or V2 board with this main.py."""
    runtime = microbit_fs.get_bundled_hex(version).content
    return microbit_fs.add_files(runtime, [microbit_fs.File.from_text("main.py", program)])


def records_for(board_id: int, text: str) -> str:
    """What that board's USB chip would take from a hex, in the record types that plain loaders accept."""
    if universal_hex.is_uhex(text):
        text = next(part.hex for part in universal_hex.separate_uhex(text) if part.board_id == board_id)
    data_or_address = ("00", "02", "04")
    records = [record for record in text.split() if record[7:9] in data_or_address]
    return "\n".join([*records, ":00000001FF", ""])


def _connect(path: Path) -> socket.socket:
    link = socket.socket(socket.AF_UNIX)
    wait_until(lambda: link.connect_ex(str(path)) == 0, 10, f"QEMU to listen on {path.name}")
    return link


class _Debugger:
    """The few packets of GDB's remote protocol that the rig needs."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._unread = b""

    def ask(self, packet: str) -> str:
        self._link.sendall(f"${packet}#{sum(packet.encode()) % 256:02x}".encode())
        while (end := self._unread.find(b"#")) < 0 or len(self._unread) < end + 3:
            chunk = self._link.recv(4096)
            if not chunk:
                raise ConnectionError("QEMU has gone")
            self._unread += chunk
        answer, self._unread = self._unread[:end].partition(b"$")[2], self._unread[end + 3 :]
        self._link.sendall(b"+")
        return answer.decode()

    def register(self, number: int) -> int:
        return int.from_bytes(bytes.fromhex(self.ask(f"p{number:x}")), "little")

    def set_register(self, number: int, value: int) -> None:
        self.ask(f"P{number:x}={value.to_bytes(4, 'little').hex()}")


class Microbit:
    """Entering powers the board, halted, so that a hub can open `.port`; `start` lets it run.

    It runs a MicroPython `program`, or else `hex_file`: a V1 or universal hex, MicroPython's or MakeCode's.
    """

    def __init__(self, program: Path = WHEEL_PROGRAM, hex_file: Path | None = None) -> None:
        require(sys.platform != "win32" and shutil.which(QEMU) is not None, f"{QEMU} and a pty")
        self._hex = Path(hex_file).read_text() if hex_file else build_hex(program.read_text())
        self.packets: list[tuple[tuple[int, ...], bytes]] = []  # sent by radio: the tuning and the bytes
        self._radio = dict.fromkeys((RADIO_SEND, RADIO_PACKET, *RADIO_TUNING), 0)
        self._x_mg = self._z_mg = 0
        self._low: dict[int, bool] = {}
        self._pulling = threading.RLock()
        self._closed = threading.Event()
        self._sampler = threading.Thread(target=self._offer_samples, daemon=True)
        self._sensor = threading.Thread(target=self._play_sensor, daemon=True)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (folder / "firmware.hex").write_text(records_for(V1_BOARD_ID, self._hex))
            options = {
                "-machine": "microbit,accel=tcg",
                "-display": "none",
                "-monitor": "none",
                "-serial": "pty",
                "-device": "loader,file=firmware.hex",
                "-qtest": "unix:pins,server=on,wait=off",
                "-qtest-log": "none",
                "-gdb": "unix:debugger,server=on,wait=off",
            }
            command = [QEMU, "-S", *(word for option in options.items() for word in option)]
            qemu = stack.enter_context(
                subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(qemu.kill)
            assert qemu.stdout is not None
            announced = re.search(r"/dev/\S+", qemu.stdout.readline())
            assert announced, "QEMU named no pty"
            self.port = announced[0]
            self._pins = stack.enter_context(_connect(folder / "pins"))
            self._debugger = _Debugger(stack.enter_context(_connect(folder / "debugger")))
            self.set(a=False, b=False)
            self._pull(PIN_SENSOR_READY, low=True)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._stack.close()

    def start(self) -> None:
        self._sensor.start()
        self._sampler.start()

    def set(
        self, x: int | None = None, a: bool | None = None, b: bool | None = None, z: int | None = None
    ) -> None:
        """Tilts the board to x and z mg and holds or releases its buttons. What is left out stays."""
        if z is not None:
            self._z_mg = z
        if x is not None:
            self._x_mg = x
        for pin, pressed in ((PIN_A, a), (PIN_B, b)):
            if pressed is not None:
                self._pull(pin, low=pressed)

    def leds_lit(self) -> int:
        """At this instant, by the pins. The display lights a third of its LEDs at a time, up to nine."""
        with self._pulling:
            self._pins.sendall(f"readl {PIN_LEVELS:#x}\n".encode())
            levels = int(self._pins.recv(64).split()[1], 16)
        return (~levels & LED_COLUMNS).bit_count() if levels & LED_ROWS else 0

    def _pull(self, pin: int, low: bool) -> None:
        with self._pulling:
            self._low[pin] = low
            self._pins.sendall(f"set_irq_in /machine/nrf51 unnamed-gpio-in {pin} {int(not low)}\n".encode())
            if not self._pins.recv(64).startswith(b"OK"):
                raise ConnectionError("QEMU did not set the pin")

    def _pull_again(self) -> None:
        """MakeCode resets the chip as it boots. QEMU then forgets the pins, which reads as A and B held."""
        with self._pulling:
            for pin, low in self._low.items():
                self._pull(pin, low)

    def _offer_samples(self) -> None:
        with contextlib.suppress(OSError):
            while not self._closed.wait(SAMPLE_EVERY_S):
                self._pull(PIN_SENSOR_READY, low=True)

    def _sensor_byte(self, register: int) -> int:
        # Ten bits, left-justified. The chip is mounted so that its x is the board's -x.
        registers = {WHO_AM_I: MMA8653_ID}
        for high, low, mg in ((X_HIGH, X_LOW, -self._x_mg), (Z_HIGH, Z_LOW, self._z_mg)):
            counts = max(-512, min(511, round(mg / MG_PER_COUNT)))
            registers[high], registers[low] = (counts * 64).to_bytes(2, "big", signed=True)
        return registers.get(register, 0)

    def _store_in_radio(self, address: int, value: int) -> None:
        self._radio[address] = value
        if address == RADIO_SEND:
            buffer = bytes.fromhex(self._debugger.ask(f"m{self._radio[RADIO_PACKET]:x},21"))
            self.packets.append((tuple(self._radio[each] for each in RADIO_TUNING), buffer[: 1 + buffer[0]]))

    def _play_sensor(self) -> None:
        cpu = self._debugger
        selected = 0
        with contextlib.suppress(OSError, ValueError):  # QEMU was killed, perhaps in mid-answer
            cpu.ask("qXfer:features:read:target.xml:0,800")  # QEMU allows single registers only after this
            for loaded in (I2C_RECEIVE, *RADIO_ANSWERS):
                cpu.ask(f"Z3,{loaded:x},4")
            for stored in (I2C_TRANSMIT, *self._radio):
                cpu.ask(f"Z2,{stored:x},4")
            while True:
                watched = int(cpu.ask("c").partition("watch:")[2].rstrip(";"), 16)
                address = cpu.register(PROGRAM_COUNTER)
                operand = int(cpu.ask(f"m{address:x},1"), 16) & 0b111  # Rt of a Thumb LDR or STR
                if watched in RADIO_ANSWERS:
                    cpu.set_register(operand, RADIO_ANSWERS[watched])
                elif watched in self._radio:
                    self._store_in_radio(watched, cpu.register(operand))
                elif watched == I2C_RECEIVE:
                    cpu.set_register(operand, self._sensor_byte(selected))
                    if selected == WHO_AM_I:
                        self._pull_again()
                    elif selected == Z_LOW:
                        self._pull(PIN_SENSOR_READY, low=False)
                    selected += 1
                else:
                    selected = cpu.register(operand) & 0xFF
                cpu.set_register(PROGRAM_COUNTER, address + 2)
