"""Where in a recording the viewer is, and how it moves."""

from anywheel_renderer.phrases.clock_text import clock_text

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class Playhead:
    def __init__(self, length_s: float, start_s: float = 0.0) -> None:
        self.length_s, self.time_s = length_s, start_s
        self.speed = 1.0
        self.paused = False
        self.seeks = 0

    @property
    def at_end(self) -> bool:
        return self.time_s >= self.length_s

    @property
    def playing(self) -> bool:
        return not (self.paused or self.at_end)

    def advance(self, elapsed_s: float) -> None:
        if not self.paused:
            self.time_s = min(self.time_s + elapsed_s * self.speed, self.length_s)

    def seek(self, time_s: float) -> None:
        self.time_s = min(max(time_s, 0.0), self.length_s)
        self.seeks += 1

    def skip(self, seconds: float) -> None:
        self.seek(self.time_s + seconds)

    def nudge(self, seconds: float) -> None:
        self.paused = True
        self.skip(seconds)

    def toggle(self) -> None:
        """At the end, it plays from the start."""
        self.paused = self.playing
        if self.at_end:
            self.seek(0.0)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]


def position_text(seconds: float) -> str:
    """A place in a recording, to the last whole tenth of a second."""
    return clock_text(int(seconds * 10 + 1e-6) / 10, 1)
