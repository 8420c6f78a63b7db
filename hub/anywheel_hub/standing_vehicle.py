"""What the outputs say of a vehicle whose reports have ended, so that no gauge, sound or seat sticks."""

from msgspec.structs import replace

from anywheel_protocol import Vehicle

_KEPT = (
    *("seat", "scene", "time_s", "redline_rpm", "distance_m", "x_m", "y_m", "z_m", "yaw_deg"),
    *("impacts", "impact_mps", "lap", "last_lap_s", "best_lap_s"),
)


def standing(last: Vehicle, lean: float = 0.0) -> Vehicle:
    """At rest where it was last seen, with that share of its pitch and roll."""
    kept = {name: getattr(last, name) for name in _KEPT}
    return replace(Vehicle(**kept), pitch_deg=last.pitch_deg * lean, roll_deg=last.roll_deg * lean)
