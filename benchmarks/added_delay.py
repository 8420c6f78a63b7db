"""What `delay_ms` and `jitter_ms` measure through a real hub, from sending a sample to reading it.

python -m benchmarks.added_delay
"""

import statistics
from time import perf_counter

from anywheel_protocol import Client, Sample
from tests.rigs.processes import Hub

RATE_HZ = 100
SAMPLES = 500


def delays_ms(client: Client, first_seq: int) -> list[float]:
    sent_s: dict[int, float] = {}
    delays: dict[int, float] = {}
    for seq in range(first_seq, first_seq + SAMPLES):
        sent_s[seq] = perf_counter()
        client.send(Sample("script", "timed", seq, x=seq % 100 / 100))
        while (left_s := sent_s[first_seq] + (len(sent_s) / RATE_HZ) - perf_counter()) > 0:
            snapshot = client.next_snapshot(left_s)
            if snapshot and (shown := snapshot.seats[0].sample_seq) in sent_s:
                delays.setdefault(shown, 1000 * (perf_counter() - sent_s[shown]))
    return sorted(delays.values())


def main() -> None:
    with Hub() as hub, Client(hub.address) as client:
        for run, (delay_ms, jitter_ms) in enumerate([(0, 0), (200, 0), (200, 50)]):
            client.command("set_shaping", timeout_s=5, kind="script", delay_ms=delay_ms, jitter_ms=jitter_ms)
            delays = delays_ms(client, 1 + run * SAMPLES)
            low, *_, high = statistics.quantiles(delays, n=100)
            print(
                f"delay {delay_ms:3} ms, jitter {jitter_ms:2} ms: mean {statistics.fmean(delays):5.1f} ms, "
                f"median {statistics.median(delays):5.1f}, 98 % from {low:.1f} to {high:.1f}"
                " (target: a mean within 5 ms)"
            )


if __name__ == "__main__":
    main()
