"""A micro:bit V2 (nRF52833) on Unicorn, running real firmware in virtual time.

Unicorn gives only the processor. The timer, serial line, accelerometer, buttons and radio are modelled here,
from the chip's register map, as far as MicroPython uses them. The application is entered directly, so the
bootloader and the Bluetooth stack never run. Interrupts do not nest, and the radio loses nothing.
"""

import io
import struct
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path

import intelhex
import unicorn
from unicorn import arm_const as arm

from tests.rigs.microbit import RADIO_TUNING, records_for

V2_BOARD_ID = 0x9903
FLASH_BYTES, APPLICATION = 0x80000, 0x1C000
FACTORY, RAM, RAM_BYTES = 0x10000000, 0x20000000, 0x20000
CLOCK, RADIO, UART, ADC, TIMER = 0x40000000, 0x40001000, 0x40002000, 0x40007000, 0x40009000
I2C_BUSES = (0x40003000, 0x40004000)
RANDOM, FLASH_CONTROL, PPI, PORT_0, PORT_1 = 0x4000D000, 0x4001E000, 0x4001F000, 0x50000000, 0x50000300
IRQ_ENABLE, IRQ_DISABLE, VECTORS, CYCLES = 0xE000E100, 0xE000E180, 0xE000ED08, 0xE0001004
EVENTS, INTERRUPTS, INTERRUPTS_SET, INTERRUPTS_CLEAR = 0x100, 0x300, 0x304, 0x308  # in every peripheral
PIN_A, PIN_B, PIN_SENSOR_READY = 14, 23, 25  # all active low
ACCELEROMETER, COMPASS = 0x19, 0x1E
HANDLER_RETURNS_TO = 0x100  # never reached otherwise
WAITS = (b"\x20\xbf", b"\x30\xbf")  # WFE and WFI

SLICE_US, SLICE_INSTRUCTIONS = 50, 2400  # 64 MHz, at 4 cycles for 3 instructions
BYTE_US = 1e6 * 10 / 115200
SAMPLE_EVERY_US = 20_000
LONGEST_NAP_US = 1000

ALWAYS = {
    CLOCK + 0x100: 1,  # both clocks have started
    CLOCK + 0x104: 1,
    CLOCK + 0x400: 1,  # it woke from the reset pin
    RANDOM + 0x100: 1,
    FLASH_CONTROL + 0x400: 1,  # ready
    FLASH_CONTROL + 0x408: 1,
    RADIO + 0x110: 1,  # turns off at once
    RADIO + 0x400: 1,  # checksums are good
    PORT_1 + 0x510: 0xFFFFFFFF,
}


class MicrobitV2:
    """Set `x`, `z` (mg), `a` and `b`, then `run`. Nothing happens between runs."""

    def __init__(self, hex_file: Path, serial_number: int = 1) -> None:
        self.x = self.z = 0
        self.a = self.b = False
        self.now_us = 0.0
        self.packets: list[tuple[tuple[int, ...], bytes]] = []  # sent by radio: the tuning and the bytes
        self._output = bytearray()
        self._input: deque[int] = deque()
        self._heard: deque[bytes] = deque()
        self._registers: dict[int, int] = defaultdict(int)
        self._irqs = self._selected = self._received = 0
        self._sampled_us = self._timer_zero_us = self._compared_us = 0.0
        self._sent_at_us: float | None = None
        self._listening = False
        self._random = serial_number

        image = intelhex.IntelHex(io.StringIO(records_for(V2_BOARD_ID, hex_file.read_text())))
        cpu = self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
        for start, size in ((0, FLASH_BYTES), (FACTORY, 0x2000)):
            cpu.mem_map(start, size)
            cpu.mem_write(start, image.tobinstr(start, size=size))
        cpu.mem_map(RAM, RAM_BYTES)
        for start, size in ((CLOCK, 0x40000), (PORT_0, 0x1000), (0xE0000000, 0x100000), (0xF0000000, 0x1000)):
            cpu.mmio_map(start, size, self._on_read, start, self._on_write, start)
        cpu.hook_add(unicorn.UC_HOOK_INTR, self._on_exception)
        self._store(FACTORY + 0x10, 4096, FLASH_BYTES // 4096)
        self._store(FACTORY + 0x60, serial_number, 0x5EED)
        self._store(FACTORY + 0x1200, 18, 18)  # the reset pin and NFC are set up, or it would do so and reset
        self._store(FACTORY + 0x120C, 0)
        self._store(RAM, APPLICATION)  # where the boot record forwards interrupts
        cpu.reg_write(arm.UC_ARM_REG_SP, self._word(APPLICATION))
        self._pc = self._word(APPLICATION + 4)

    def run(self, seconds: float) -> bytes:
        """Returns what it wrote to the serial line meanwhile."""
        end_us = self.now_us + seconds * 1e6
        while self.now_us < end_us:
            asleep = self._execute()
            self.now_us += self._nap_us() if asleep else SLICE_US
            self._raise_events()
            self._take_interrupts()
        written, self._output = bytes(self._output), bytearray()
        return written

    def type(self, data: bytes) -> None:
        """Sends bytes down the serial line to the board."""
        self._input.extend(data)

    def hear(self, tuning: tuple[int, ...], packet: bytes) -> None:
        if self._listening and tuning == self._tuning():
            self._heard.append(packet)

    def shows(self, picture: str) -> bool:
        """Whether the display's buffer holds this, given as five rows of `#` and `.` with spaces between."""
        rows = [bytes(255 * (led == "#") for led in row) for row in picture.split()]
        memory = self._cpu.mem_read(RAM, RAM_BYTES)
        return any(bytes(margin).join(rows) in memory for margin in (0, 5))

    def watch_display(self, picture: str) -> Callable[[], str]:
        """Finds the display's buffer by the picture that it holds now, and returns a reader of it.

        `shows` cannot tell of a plain picture, such as every LED lit, since other memory looks the same.
        """
        rows = [bytes(255 * (led == "#") for led in row) for row in picture.split()]
        at = RAM + self._cpu.mem_read(RAM, RAM_BYTES).index(b"".join(rows))
        return lambda: " ".join(
            "".join("#" if level else "." for level in self._cpu.mem_read(at + 5 * row, 5))
            for row in range(5)
        )

    def _word(self, address: int) -> int:
        return int.from_bytes(self._cpu.mem_read(address, 4), "little")

    def _store(self, address: int, *words: int) -> None:
        self._cpu.mem_write(address, struct.pack(f"<{len(words)}I", *words))

    def _execute(self) -> bool:
        """One slice. True if it ended with the processor asleep."""
        fault = None
        try:
            self._cpu.emu_start(self._pc | 1, HANDLER_RETURNS_TO, count=SLICE_INSTRUCTIONS)
        except unicorn.UcError as error:  # which is also how Unicorn meets WFE
            fault = error
        self._pc = self._cpu.reg_read(arm.UC_ARM_REG_PC)
        asleep = self._cpu.mem_read(self._pc - 2, 2) in WAITS
        assert asleep or fault is None, f"{fault} at {self._pc:#x}"
        return asleep

    def _on_exception(self, cpu, number, _) -> None:
        """Calls to the Bluetooth stack succeed, and it says that it is off."""
        supervisor_call, is_enabled = 2, 0x12
        pc = cpu.reg_read(arm.UC_ARM_REG_PC)
        assert number == supervisor_call, f"Exception {number} at {pc:#x}"
        if cpu.mem_read(pc - 2, 1)[0] == is_enabled:
            cpu.mem_write(cpu.reg_read(arm.UC_ARM_REG_R0), b"\0")
        cpu.reg_write(arm.UC_ARM_REG_R0, 0)

    def _alarms_us(self) -> dict[int, float]:
        """By channel. Those with no interrupt are only used to read the time."""
        enabled = (channel for channel in range(4) if self._registers[TIMER + INTERRUPTS] >> 16 + channel & 1)
        return {
            channel: self._timer_zero_us + self._registers[TIMER + 0x540 + 4 * channel] for channel in enabled
        }

    def _nap_us(self) -> float:
        if self._heard or self._input:
            return BYTE_US
        wakes_us = [
            at_us
            for at_us in (*self._alarms_us().values(), self._sent_at_us or 0)
            if at_us > self._compared_us
        ]
        return max(1.0, min([LONGEST_NAP_US, *(at_us - self.now_us for at_us in wakes_us)]))

    def _raise_events(self) -> None:
        registers = self._registers
        for channel, at_us in self._alarms_us().items():
            if self._compared_us < at_us <= self.now_us:
                registers[TIMER + 0x140 + 4 * channel] = 1
        self._compared_us = self.now_us
        if self._sent_at_us is not None and self.now_us >= self._sent_at_us:
            registers[UART + 0x11C] = registers[UART + 0x120] = 1
            self._sent_at_us = None
        if self._input and registers[UART + 0x538] and not registers[UART + 0x108]:
            self._cpu.mem_write(registers[UART + 0x534] + self._received, bytes([self._input.popleft()]))
            self._received += 1
            registers[UART + 0x108] = 1
            if self._received == registers[UART + 0x538]:  # the buffer is full, and starts again
                registers[UART + 0x53C], self._received = self._received, 0
                registers[UART + 0x110] = registers[UART + 0x14C] = 1
        if self._heard and self._listening and not registers[RADIO + 0x10C]:
            self._cpu.mem_write(registers[RADIO + 0x504], self._heard.popleft())
            registers[RADIO + 0x10C] = 1

    def _take_interrupts(self) -> None:
        cpu, registers = self._cpu, self._registers
        for base in (RADIO, UART, TIMER):
            irq, enabled = base >> 12 & 0x3F, registers[base + INTERRUPTS]
            bits = (bit for bit in range(enabled.bit_length()) if enabled >> bit & 1)
            if not (self._irqs >> irq & 1 and any(registers[base + EVENTS + 4 * bit] for bit in bits)):
                continue
            if cpu.reg_read(arm.UC_ARM_REG_PRIMASK):
                return
            interrupted = cpu.context_save()
            cpu.reg_write(arm.UC_ARM_REG_XPSR, 1 << 24 | 16 + irq)
            cpu.reg_write(arm.UC_ARM_REG_SP, (cpu.reg_read(arm.UC_ARM_REG_SP) - 128) & ~7)
            cpu.reg_write(arm.UC_ARM_REG_LR, HANDLER_RETURNS_TO | 1)
            handler = self._word((registers[VECTORS] or APPLICATION) + 4 * (16 + irq))
            cpu.emu_start(handler | 1, HANDLER_RETURNS_TO, count=1_000_000)
            assert cpu.reg_read(arm.UC_ARM_REG_PC) == HANDLER_RETURNS_TO, f"Interrupt {irq} did not return"
            cpu.context_restore(interrupted)

    def _has_sample(self) -> bool:
        return self.now_us - self._sampled_us >= SAMPLE_EVERY_US

    def _tuning(self) -> tuple[int, ...]:
        return tuple(self._registers[address] for address in RADIO_TUNING)

    def _on_read(self, _cpu, offset, _size, start) -> int:
        address = start + offset
        if address == PORT_0 + 0x510:
            return ~(self.a << PIN_A | self.b << PIN_B | self._has_sample() << PIN_SENSOR_READY) & 0xFFFFFFFF
        if address in (IRQ_ENABLE, IRQ_DISABLE):
            return self._irqs
        if address == CYCLES:
            self.now_us += 1
            return int(self.now_us * 64) & 0xFFFFFFFF
        if address == RANDOM + 0x508:
            self._random = (self._random * 75 + 74) % 65537
            return self._random & 0xFF
        if address == RADIO + 0x10C and not self._listening:  # a packet is sent in no time
            return 1
        return ALWAYS.get(address) or self._registers[address]

    def _on_write(self, _cpu, offset, _size, value, start) -> None:
        address, registers = start + offset, self._registers
        base, register = address & ~0xFFF, address & 0xFFF
        if address in (IRQ_ENABLE, IRQ_DISABLE):
            self._irqs = self._irqs | value if address == IRQ_ENABLE else self._irqs & ~value
        elif start != CLOCK:
            registers[address] = value
        elif register in (INTERRUPTS_SET, INTERRUPTS_CLEAR):
            before = registers[base + INTERRUPTS]
            after = before | value if register == INTERRUPTS_SET else before & ~value
            registers[base + INTERRUPTS] = registers[base + INTERRUPTS_SET] = after
        elif address == FLASH_CONTROL + 0x508:
            self._cpu.mem_write(value, b"\xff" * 4096)
        elif address == PPI + 0x504 and registers[ADC + 0x62C]:  # it waits for the ADC to fill this buffer
            self._cpu.mem_write(registers[ADC + 0x62C], bytes(2 * registers[ADC + 0x630]))
        elif register >= EVENTS:
            registers[address] = value
        elif base in I2C_BUSES:
            self._i2c_task(base, register)
        elif task := {TIMER: self._timer_task, UART: self._uart_task, RADIO: self._radio_task}.get(base):
            task(register)

    def _timer_task(self, task: int) -> None:
        clear, first_capture = 0x0C, 0x40
        if task == clear:
            self._timer_zero_us = self._compared_us = self.now_us
        elif task >= first_capture:
            self.now_us += 1
            self._registers[TIMER + 0x500 + task] = int(self.now_us - self._timer_zero_us) & 0xFFFFFFFF

    def _uart_task(self, task: int) -> None:
        start_sending, stop_sending = 0x08, 0x0C
        if task == start_sending:
            count = self._registers[UART + 0x548]
            self._output += self._cpu.mem_read(self._registers[UART + 0x544], count)
            self._sent_at_us = self.now_us + count * BYTE_US
        elif task == stop_sending:
            self._registers[UART + 0x158] = 1

    def _radio_task(self, task: int) -> None:
        to_send, to_listen, start = 0x00, 0x04, 0x08
        if task in (to_send, to_listen):
            self._listening = task == to_listen
            self._registers[RADIO + 0x100] = 1
        elif task == start and not self._listening:
            at = self._registers[RADIO + 0x504]
            length = self._cpu.mem_read(at, 1)[0]
            self.packets.append((self._tuning(), bytes(self._cpu.mem_read(at, 1 + length))))

    def _i2c_task(self, bus: int, task: int) -> None:
        read, write, stop, resume = 0x00, 0x08, 0x14, 0x20
        stopped, error, suspended, last_read, last_written = 0x104, 0x124, 0x148, 0x15C, 0x160
        registers = self._registers
        chip = registers[bus + 0x588]
        if task == resume:
            return
        if chip not in (ACCELEROMETER, COMPASS):
            registers[bus + (stopped if task == stop else error)] = 1
            return
        if task == write and registers[bus + 0x548]:
            self._selected = self._cpu.mem_read(registers[bus + 0x544], 1)[0] & 0x7F
        elif task == read:
            count = registers[bus + 0x538]
            self._cpu.mem_write(registers[bus + 0x534], self._sensor_bytes(chip).ljust(count, b"\0")[:count])
        for event in (stopped, suspended, last_read, last_written):
            registers[bus + event] = 1

    def _sensor_bytes(self, chip: int) -> bytes:
        """An LSM303AGR."""
        identity, status, sample, compass_identity = 0x0F, 0x27, 0x28, 0x4F
        if chip == COMPASS:
            return b"\x40" if self._selected == compass_identity else b""
        if self._selected == sample:
            self._sampled_us = self.now_us
            return struct.pack("<3h", *(max(-32768, min(32767, mg * 16)) for mg in (self.x, 0, self.z)))
        return {identity: b"\x33", status: b"\x0f" * self._has_sample()}.get(self._selected, b"")


def run_together(bridge: MicrobitV2, remotes: list[MicrobitV2], seconds: float) -> bytes:
    """Runs boards within radio range of each other. Returns what the bridge wrote to its serial line."""
    step_s, written = 0.005, b""
    for _ in range(round(seconds / step_s)):
        for board in (*remotes, bridge):
            output = board.run(step_s)
            for other in {bridge, *remotes} - {board}:
                for tuning, packet in board.packets:
                    other.hear(tuning, packet)
            board.packets.clear()
        written += output
    return written
