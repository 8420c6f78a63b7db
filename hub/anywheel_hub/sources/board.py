"""Any other board on a serial port, such as an Arduino. It may send what a micro:bit sends, too."""

from collections.abc import Mapping

from anywheel_hub.settings import Settings
from anywheel_hub.sources.microbit import Microbit
from anywheel_hub.sources.serial_lines import Fault, Line

_WRONG_BAUD = "hint.wrong_baud"
_HINT_PASSES_NS = 10 * 10**9
_HINTS = {
    Fault.GARBLED.value: "hint.board_garbled",
    Fault.BAD_BUTTONS.value: "hint.board_unnamed",
    Fault.NO_NEWLINE.value: "hint.board_no_newline",
    "hint.slow": "hint.board_slow",
}


class Board(Microbit):
    kind = "board"

    def __init__(self, source_id: str, settings: Settings, name: str = "") -> None:
        super().__init__(source_id, settings, name)
        self._own_names: frozenset[str] = frozenset()  # such as x and b, which drive with no mapping
        self._hinted_ns: dict[str, int] = {}  # the first line that was read after each hint's last cause
        self._withdrawn: set[str] = set()

    def read(self, line: Line, now_ns: int) -> None:
        """A value that a mapping uses loses its usual meaning: a pull-up button named b is no throttle."""
        self._withdraw_hints(now_ns)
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
            key = _HINTS.get(key, key)
            self._hinted_ns.pop(key, None)
            super().hint(key, **values)

    def unplug(self, now_ns: int) -> None:
        super().unplug(now_ns)
        self._withdrawn.clear()

    def suspect_baud(self, baud: int | None) -> None:
        """Takes the rate at which its bytes are rubbish, or None. That hint then explains all the others."""
        if (baud is not None) != (_WRONG_BAUD in self.hints):
            self.hints.clear()
            if baud is not None:
                self.hint(_WRONG_BAUD, baud=baud)

    def _withdraw_hints(self, now_ns: int) -> None:
        """A greeting or a boot log is no lasting fault. A hint that comes a second time stays."""
        for key in set(self.hints) - self._withdrawn - {_WRONG_BAUD}:
            if now_ns - self._hinted_ns.setdefault(key, now_ns) >= _HINT_PASSES_NS:
                self.hints.remove(key)
                self._withdrawn.add(key)

    def _channels_of(self, line: Line) -> Mapping[str, float]:
        """A joystick's `x` and `y` are channels as well, so that they can be mapped."""
        return {**line.controls, **line.channels}
