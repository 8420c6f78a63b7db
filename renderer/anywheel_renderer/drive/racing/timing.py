"""Times the cars of a race, and ranks them."""

from bisect import bisect_right
from dataclasses import dataclass, field

from anywheel_renderer.drive.racing.marshal import Charge
from anywheel_renderer.drive.racing.state import Entrant
from anywheel_renderer.drive.racing.tracking import TRACK_HZ, Progress

_SLOWEST_MPS = 8.0  # a straggler pays for its lift at its own average speed, or this if that is less
_LEAD_M = 4.0  # the lead has changed once another car is this far ahead


@dataclass(eq=False)
class Runner:
    """An entrant in a race."""

    entrant: Entrant
    progress: Progress
    charge: Charge
    ready: bool = False
    retired: bool = False
    """Its player has gone, and a rival drives it home for no result."""
    laps_done_s: list[float] = field(default_factory=list)
    """When each lap ended, with the penalties until then."""
    penalty_s: float = 0.0
    seconds: float | None = None
    last_m: float = 0.0
    """How far it had come at the update before."""
    paid_m: float = 0.0
    """How much of the distance that it was carried is in its penalty."""

    @property
    def earned_m(self) -> float:
        """How far it has come under its own power."""
        return self.progress.along_m - self.charge.lifted_m

    @property
    def lap_times_s(self) -> tuple[float, ...]:
        return tuple(
            end - start for start, end in zip([0.0, *self.laps_done_s], self.laps_done_s, strict=False)
        )


class Timing:
    def __init__(self, runners: list[Runner], lap_m: float, laps: int) -> None:
        """The runners stand on the grid, in its order."""
        self._lap_m, self._laps = lap_m, laps
        self.order = list(runners)
        self.lead_changes, self._leader = 0, runners[0]
        self._front_m, self._front_s = [runners[-1].progress.along_m], [0.0]
        """How far the foremost car had come, and when."""
        for runner in runners:
            runner.last_m = runner.progress.along_m

    def update(self, time_s: float) -> None:
        """Call it after the cars' progress has been updated."""
        for runner in self.order:
            if runner.seconds is None and not runner.retired:
                self._time(runner, time_s)
        self.order.sort(key=lambda it: (it.retired, it.seconds is None, it.seconds or -it.earned_m))
        first = self.order[0]
        if first.progress.along_m > self._front_m[-1] and first.seconds is None:
            self._front_m.append(first.progress.along_m)
            self._front_s.append(time_s)
        if first is not self._leader and (first.seconds or first.earned_m > self._leader.earned_m + _LEAD_M):
            self.lead_changes, self._leader = self.lead_changes + 1, first

    def gap_s(self, runner: Runner, time_s: float) -> float:
        first = self.order[0]
        if runner.seconds is not None and first.seconds is not None:
            return runner.seconds - first.seconds
        if runner is first:
            return 0.0
        return max(
            time_s - self._first_at_s(runner.progress.along_m) + runner.penalty_s - first.penalty_s, 0.0
        )

    def _first_at_s(self, along_m: float) -> float:
        i = bisect_right(self._front_m, along_m)
        if not 0 < i < len(self._front_m):
            return self._front_s[min(i, len(self._front_s) - 1)]
        (before_m, after_m), (before_s, after_s) = self._front_m[i - 1 : i + 1], self._front_s[i - 1 : i + 1]
        return before_s + (after_s - before_s) * (along_m - before_m) / (after_m - before_m)

    def _time(self, runner: Runner, time_s: float) -> None:
        along_m = runner.progress.along_m
        if lifted_m := runner.charge.lifted_m - runner.paid_m:
            own_s = lifted_m / max(runner.earned_m / time_s, _SLOWEST_MPS)
            runner.penalty_s += max(own_s, self._first_at_s(along_m) - self._first_at_s(along_m - lifted_m))
            runner.paid_m += lifted_m
        line_m = (len(runner.laps_done_s) + 1) * self._lap_m
        if along_m >= line_m:
            early_s = (along_m - line_m) / max(along_m - runner.last_m, 1e-9) / TRACK_HZ
            runner.laps_done_s.append(time_s - min(early_s, 1 / TRACK_HZ) + runner.penalty_s)
            if len(runner.laps_done_s) == self._laps:
                runner.seconds = runner.laps_done_s[-1]
        runner.last_m = along_m
