"""Thirty scripted phones go through heats and a final, with no host: `python -m checks.heats [SEATS [SEED]]`.

The hub's logic and the drive are the real ones, joined without sockets and run in simulated time.
"""

import os
import sys
import tempfile
from random import Random

from anywheel_hub.round_seating import CALL_S, FINAL_PATIENCE
from anywheel_renderer.phrases.clock_text import clock_text
from tests.rigs.crowd import Day, Visitor, faults_of

LIMIT_S = 20 * 60


def crowd(seed: int) -> list[Visitor]:
    random = Random(seed)
    kinds = [
        *[("Prompt", {})] * 7,
        *[("Asleep", {"sleeps": True, "answers_s": 4})] * 7,
        *[("Elsewhere", {"sleeps": True, "looks_away_s": 150})] * 2,
        *[("Slow", {"answers_s": 13})] * 2,
        *[("Late", {"arrives_s": random.uniform(120, 300)}) for _ in range(3)],
        *[("Clumsy", {"clumsy": True})] * 6,
        *[("Gone", {"leaves": "in the queue"})] * 2,
        ("Quitter", {"leaves": "in the race"}),
    ]
    return [
        Visitor(
            f"{kind} {number}",
            **{"arrives_s": random.uniform(0, 40), "answers_s": random.uniform(1, 4), **habits},
            again=random.random() < 0.7,
        )
        for number, (kind, habits) in enumerate(kinds, 1)
    ]


def main(seats: int = 4, seed: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANYWHEEL_CONFIG_DIR"] = folder
        day = Day(crowd(seed), seed, seats=seats)
        day.run_until(day.final_is_over, LIMIT_S)
    faults = faults_of(day)
    for number, heat in enumerate(day.heats, 1):
        call_s = heat.started_s - heat.called_s
        times = ", ".join(f"{name} {f'{it:.1f} s' if it else 'out'}" for name, it in heat.times.items())
        title = "Final" if heat.final else f"Heat {number}"
        print(f"{title} at {clock_text(heat.started_s)}, after a call of {call_s:.0f} s: {times}")
        if number > 1 and call_s > CALL_S * (FINAL_PATIENCE if heat.final else 1) + 6:
            faults.append(f"{title} was held up.")
    stayed = sum(not visitor.leaves for visitor in day.visitors)
    ranked = len(day.board.results.ranking)
    print(
        f"{len(day.visitors)} came, {stayed} stayed and {ranked} have a time, after {clock_text(day.time_s)}."
    )
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
