"""Any other board on a serial port, such as an Arduino. It may send what a micro:bit sends, too."""

from collections.abc import Mapping

from anywheel_hub.sources.microbit import Microbit
from anywheel_hub.sources.serial_lines import Fault, Line

_WRONG_BAUD = "hint.wrong_baud"
_HINTS = {
    Fault.GARBLED.value: "hint.board_garbled",
    Fault.BAD_BUTTONS.value: "hint.board_unnamed",
    Fault.NO_NEWLINE.value: "hint.board_no_newline",
    "hint.slow": "hint.board_slow",
}


class Board(Microbit):
    kind = "board"

    _own_names: frozenset[str] = frozenset()  # such as x and b, which drive with no mapping

    def read(self, line: Line, now_ns: int) -> None:
        """A value that a mapping uses loses its usual meaning: a pull-up button named b is no throttle."""
        if line.channels and not line.controls:  # gyro.x only ends like a control's name
            line = line._replace(drives=False)
        if self.mapper and line.drives:
            self._own_names = self._own_names.union(line.controls)
            mapped = {name.lower() for name in self._own_names & self.mapper.channels}
            if "x" in mapped:
                line = line._replace(x=0.0)
            if mapped - {"x", "y"}:
                line = line._replace(ab=0, both=None)
        super().read(line, now_ns)

    def hint(self, key: str, **values: object) -> None:
        """The micro:bit's hints speak of its blocks. A board is expected to have names of its own."""
        if key != Fault.UNKNOWN_NAME.value and _WRONG_BAUD not in self.hints:
            super().hint(_HINTS.get(key, key), **values)

    def suspect_baud(self, baud: int | None) -> None:
        """Takes the rate at which its bytes are rubbish, or None. That hint then explains all the others."""
        if (baud is not None) != (_WRONG_BAUD in self.hints):
            self.hints.clear()
            if baud is not None:
                self.hint(_WRONG_BAUD, baud=baud)

    def _channels_of(self, line: Line) -> Mapping[str, float]:
        """A joystick's `x` and `y` are channels as well, so that they can be mapped."""
        return {**line.controls, **line.channels}
