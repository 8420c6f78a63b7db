"""A drive's state as figures: the rows of `--telemetry`, and a seat's part of `--stats`."""

import math

from anywheel_renderer.drive.state import ActorState, DriveState

COLUMNS = (
    *("x_m", "y_m", "z_m", "yaw_deg", "speed_mps", "steer", "throttle", "brake", "handbrake"),
    *("roll_deg", "pitch_deg", "yaw_rate_dps", "gear", "rpm", "off_road", "collisions"),
)


def telemetry_columns(state: DriveState) -> list[str]:
    return [*COLUMNS, *(f"seat{seat}_{name}" for seat in range(1, len(state.seated)) for name in COLUMNS)]


def telemetry_row(state: DriveState) -> list[float]:
    row: list[float] = []
    for car in state.seated:
        motion, asked = car.motion, car.controls
        row += (car.x_m, car.y_m, motion.position[2], math.degrees(motion.yaw), motion.speed_mps)
        row += (float(asked.steer), float(asked.throttle), float(asked.brake), int(asked.handbrake))
        row += map(math.degrees, (motion.roll, motion.pitch, motion.yaw_rate))
        row += (motion.gear, motion.rpm, int(motion.off_road), motion.collisions)
    return row


def seat_stats(car: ActorState) -> dict[str, object]:
    return {
        "distance_m": round(car.motion.distance_m, 2),
        "collisions": car.motion.collisions,
        "resets": car.placements,
        "lap_times_s": [round(time_s, 3) for time_s in car.laps.times_s],
    }
