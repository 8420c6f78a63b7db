"""Drives the first seat's car through the hub: it keeps its lane, and slows for bends and for what is ahead.

Start `anywheel drive --traffic light`, and then `python examples/self_driving.py [HOST:PORT]`.
It knows nothing of traffic lights or of giving way.
"""

import contextlib
import math
import sys
import time

from anywheel_protocol import Client, Sample, Vehicle

CRUISE_MPS = 22.0
CORNERING_MPS2 = 2.5
BRAKING_MPS2 = 2.0
HEADWAY_S, STANDING_GAP_M = 1.5, 4.0
STEP_M = 10.0  # between two of `curvatures_per_m`


def steering(car: Vehicle) -> float:
    """Asks for the lane's own curvature, and for a little more or less to come back to its centre."""
    speed = max(car.speed_mps, 4.0)
    here, onward = (*car.curvatures_per_m, 0.0)[:2]
    curvature = here + (onward - here) * min(0.3 * speed / STEP_M, 1.0)
    curvature -= 1.5 * car.lane_offset_m / speed**2 + 2.0 * math.radians(car.heading_error_deg) / speed
    tightest = min(0.22, 11.0 / speed**2)  # the steering assist gives less lock at speed
    return max(-1.0, min(-curvature / tightest, 1.0))  # curvature is to the left, and steering to the right


def safe_speed(car: Vehicle) -> float:
    """The most from which gentle braking is enough for all that lies ahead."""

    def in_time_for(speed_mps: float, metres: float) -> float:
        return math.sqrt(max(speed_mps**2 + 2 * BRAKING_MPS2 * metres, 0.0))

    speeds = [CRUISE_MPS, car.speed_limit_mps or CRUISE_MPS]
    for step, curvature in enumerate(car.curvatures_per_m):
        cornering_mps = math.sqrt(CORNERING_MPS2 / max(abs(curvature), 1e-6))
        speeds.append(in_time_for(cornering_mps, max(step - 1, 0) * STEP_M))
    speeds.append(in_time_for(0.0, (len(car.curvatures_per_m) - 2) * STEP_M))  # the road may end there
    if car.gap_ahead_m is not None:
        spare_m = car.gap_ahead_m - STANDING_GAP_M - HEADWAY_S * car.speed_mps
        speeds.append(in_time_for(max(car.speed_ahead_mps, 0.0), spare_m))
    return min(speeds)


def controls(car: Vehicle) -> dict[str, float]:
    wanted_mps = safe_speed(car)
    push = 0.25 * (wanted_mps - car.speed_mps)
    brake = min(-push, 1.0) if push < 0 and car.speed_mps > 0.3 else 0.0  # held at a standstill, it reverses
    return {"x": steering(car), "throttle": min(push, 0.6) if push > 0 else 0.0, "brake": brake}


def main(address: str = "127.0.0.1:8890") -> None:
    with Client(address) as client:
        seq, was_driving, heard_s = 0, None, -math.inf
        while True:
            car = client.vehicle(0)
            if car and car.lane_offset_m is not None:  # or else the hub puts the silent controls at rest
                seq, heard_s = seq + 1, time.monotonic()
                client.send(Sample("script", "self-driving", seq, name="Self-driving", **controls(car)))
            is_driving = time.monotonic() - heard_s < 2  # one slow frame is not worth a message
            if is_driving != was_driving:
                print("Driving." if is_driving else f"Waiting for `anywheel drive` at {address}.", flush=True)
            was_driving = is_driving
            time.sleep(1 / 60)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main(*sys.argv[1:2])
