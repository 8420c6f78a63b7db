"""The report of a simple vehicle, for the scenes that have no car."""

import math

from anywheel_protocol import Vehicle


def rolling(x_m: float, y_m: float, yaw: float, speed_mps: float) -> Vehicle:
    """It is on level ground, and goes the way that it points."""
    return Vehicle(
        speed_mps=speed_mps,
        x_m=x_m,
        y_m=y_m,
        yaw_deg=math.degrees(math.remainder(yaw, math.tau)),
        vx_mps=speed_mps * math.cos(yaw),
        vy_mps=speed_mps * math.sin(yaw),
    )
