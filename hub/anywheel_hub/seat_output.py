"""What a seat passes on of its holder's samples: at once, or after the delay that the settings ask for."""

from collections.abc import Collection

from anywheel_hub.shaping.delay import DelayLine
from anywheel_hub.sources.source import Source
from anywheel_protocol import BUTTONS

KEPT_PRESS_TIMES = 4


class SeatOutput:
    def __init__(self) -> None:
        self.presses: dict[str, int] = {}
        self.press_times_ns: dict[str, tuple[int, ...]] = {}
        self.counted: Collection[str] = BUTTONS
        self._line: DelayLine[Source] = DelayLine()
        self._spell: tuple[Source, int] | None = None

    def for_partner(self) -> "SeatOutput":
        """A second way into the same seat. It has its own delay, and adds to the same totals of presses."""
        output = SeatOutput()
        output.presses, output.press_times_ns = self.presses, self.press_times_ns
        return output

    def take(self, holder: Source) -> None:
        """Call after each of the holder's samples."""
        if self._spell or holder.is_delayed:
            self._follow(holder)
        if self._spell:
            self._line.put(holder.frozen(), holder.clock_ns(holder.heard_ns), holder.shaping)
            self.advance(holder, holder.heard_ns)
        elif holder.pressed:
            self._count(holder)

    def advance(self, holder: Source | None, now_ns: int) -> None:
        """Lets through the samples that are due."""
        if self._spell or (holder and holder.is_delayed):
            self._follow(holder)
        if holder and self._spell:
            for sample in self._line.release(holder.clock_ns(now_ns)):
                self._count(sample)

    @property
    def due_ns(self) -> int | None:
        """When `advance` next has something to do, on the hub's clock."""
        return self._line.due_ns if self._spell and not self._spell[0].has_own_clock else None

    def present(self, holder: Source, now_ns: int) -> tuple[Source, int] | None:
        """The holder as readers are to see it, and when to read its ramps. None until a sample is through."""
        clock_ns = holder.clock_ns(now_ns)
        if not (holder.is_delayed and holder.live):
            return holder, clock_ns
        return self._line.present(clock_ns) if _spell_of(holder) == self._spell else None

    def _follow(self, holder: Source | None) -> None:
        """After silence or a change of holder, waiting controls are dropped. Their presses count at once."""
        if (spell := _spell_of(holder)) != self._spell:
            for sample in self._line.waiting():
                self._count(sample)
            self._line, self._spell = DelayLine(), spell

    def _count(self, sample: Source) -> None:
        for button, count in sample.pressed.items():
            if button not in self.counted:
                continue
            self.presses[button] = self.presses.get(button, 0) + count
            times_ns = self.press_times_ns.get(button, ()) + (sample.pressed_ns(button),) * count
            self.press_times_ns[button] = times_ns[-KEPT_PRESS_TIMES:]


def _spell_of(holder: Source | None) -> tuple[Source, int] | None:
    """Stays the same for as long as one source is delayed and is heard without a break."""
    if holder and holder.live and holder.is_delayed:
        return holder, holder.lost_ns
    return None
