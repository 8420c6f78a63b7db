"""Prints the soak's figures, and fails those that are past their limits or were never measured."""

from collections.abc import Sequence

from checks.soak.day import Day
from checks.soak.fresh_driver import NEUTRAL_WITHIN_S, PATIENCE_S, FreshDriver
from checks.soak.lives import JUDGED_S, Lives, Use
from checks.soak.seat_watch import GRACE_S, LOST_AFTER_S, SeatWatch


def report(day: Day, processes: Sequence[Lives], watch: SeatWatch, driver: FreshDriver) -> None:
    faults = []
    print(f"\n{'':34}{'level':>8}{'rise':>8}{'drift':>8}{'limit':>8}")
    for process in processes:
        print(f"{process.name}: {len(process.lives)} lives, longest {process.longest_s:.0f} s")
        level, rise, drift = next(iter(process.levels()), None), process.worst_rise(), process.worst_drift()
        if rise is None:
            faults.append(f"no life of the {process.name} lasted the {JUDGED_S} s that show a leak")
        for index, measure in enumerate(Use._fields):
            cells = (f"{use[index]:.1f}" if use else "-" for use in (level, rise, drift, process.limit))
            print(f"  {measure:32}" + "".join(f"{cell:>8}" for cell in cells))
            for use, when in ((rise, "within a life"), (drift, "between lives")):
                if use and use[index] > process.limit[index]:
                    faults.append(f"leak: the {process.name}'s {measure} rose by {use[index]:.1f} {when}")

    timings = [
        *(
            (f"silent {kind} to neutral", times_s, LOST_AFTER_S[kind] + GRACE_S)
            for kind, times_s in watch.silences_s.items()
        ),
        ("dead hub to neutral cars", driver.neutral_after_s, NEUTRAL_WITHIN_S),
        ("fresh phone to its car", driver.waits_s, 2 * PATIENCE_S),
    ]
    print(f"\n{'':34}{'times':>8}{'worst s':>8}{'limit s':>8}")
    for name, times_s, limit_s in timings:
        print(f"{name:34}{len(times_s):8}{max(times_s, default=0):8.2f}{limit_s:8.1f}")
        if not times_s:
            faults.append(f"never seen: {name}")
    print("\n" + ", ".join(f"{count:,} {what}" for what, count in sorted(day.counts.items())) + "\n")

    day.failures += faults
    for failure in day.failures:
        print(f"FAILED: {failure.splitlines()[0][:200]}")
    print(f"{'Failed' if day.failures else 'Passed'} after {day.time_s / 60:.1f} min, with seed {day.seed}.")
