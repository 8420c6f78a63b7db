"""Keeps a car in its lane for a minute, with no hub, window or clock: `python examples/keep_lane.py`."""

from anywheel import Drive

SPEED_MPS, STEP_S = 12.0, 0.05

drive = Drive(world="proving-ground", car="hatch")
state = drive.step(seconds=0)
last_m = worst_m = 0.0
while state.time_s < 60:
    car = state.cars[0]
    drift_mps, last_m = (car.lane_offset_m - last_m) / STEP_S, car.lane_offset_m
    worst_m = max(worst_m, abs(car.lane_offset_m))
    # The offset is positive to the left of the lane's centre, and positive steering turns right.
    steer = 0.8 * car.lane_offset_m + 0.25 * drift_mps
    throttle = 0.3 * (SPEED_MPS - car.speed_mps)
    state = drive.step(steer=steer, throttle=throttle, brake=0, seconds=STEP_S)

print(f"Drove {state.cars[0].motion.distance_m:.0f} m, at most {worst_m:.2f} m from the lane's centre.")
