"""What a renderer reports of each seat's vehicle, and how a reader asks for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_protocol.messages import Count

STALE_AFTER_NS = 250_000_000
WATCH_LAPSES_NS = 2_000_000_000
CURVATURE_STEP_M = 10.0

# The bounds refuse NaN, and whatever would overflow the 32-bit floats of other formats.
Measure = Annotated[float, Meta(ge=-1e12, le=1e12)]


class Vehicle(Struct, tag_field="type", tag="vehicle"):
    """One seat's vehicle at one moment. The world's x is east, y north and z up. None means not known."""

    seat: Count = 0
    scene: Annotated[str, Meta(max_length=128)] = ""
    time_s: Measure = 0.0  # simulated
    time_ns: int = 0  # when the report arrived, on the hub's clock; the hub fills it in
    autopilot: bool = False  # the seat's controls are not what drives it

    speed_mps: Measure = 0.0  # negative in reverse
    rpm: Measure = 0.0
    redline_rpm: Measure = 0.0
    gear: Annotated[int, Meta(ge=-1, le=99)] = 0  # -1 is reverse; 0 is neutral, or no gearbox
    distance_m: Measure = 0.0

    steer: Measure = 0.0  # as applied, -1 left to 1 right
    throttle: Measure = 0.0
    brake: Measure = 0.0
    handbrake: bool = False
    abs_active: bool = False
    traction_active: bool = False

    x_m: Measure = 0.0
    y_m: Measure = 0.0
    z_m: Measure = 0.0
    yaw_deg: Measure = 0.0  # anticlockwise from east
    pitch_deg: Measure = 0.0  # positive with the nose down
    roll_deg: Measure = 0.0  # positive with the right side down
    yaw_rate_dps: Measure = 0.0
    pitch_rate_dps: Measure = 0.0
    roll_rate_dps: Measure = 0.0
    vx_mps: Measure = 0.0  # in the world
    vy_mps: Measure = 0.0
    vz_mps: Measure = 0.0
    ax_mps2: Measure = 0.0  # in the world, without gravity
    ay_mps2: Measure = 0.0
    az_mps2: Measure = 0.0
    surge_mps2: Measure = 0.0  # the same acceleration along the vehicle's nose,
    sway_mps2: Measure = 0.0  # its left side
    heave_mps2: Measure = 0.0  # and its roof

    off_road: bool = False
    lane_offset_m: Measure | None = None  # left of the lane's centre
    lane_width_m: Measure | None = None
    heading_error_deg: Measure | None = None  # how far it points to the left of the lane
    speed_limit_mps: Measure | None = None
    # Of the lane, here and then every CURVATURE_STEP_M ahead. It is positive in a left bend.
    curvatures_per_m: Annotated[tuple[Measure, ...], Meta(max_length=64)] = ()
    gap_ahead_m: Measure | None = None  # from bumper to bumper
    speed_ahead_mps: Measure | None = None  # of what is ahead, along the lane

    impacts: Count = 0  # a running total, which starts again with the scene
    impact_mps: Measure = 0.0  # the latest one's change of speed

    lap: Count = 0  # the one under way, from 1; 0 while none is
    lap_time_s: Measure | None = None
    last_lap_s: Measure | None = None
    best_lap_s: Measure | None = None
    v: Literal[1] = 1


class WatchVehicles(Struct, tag_field="type", tag="watch_vehicles"):
    """Asks the hub for `Vehicles` now, and on every report until WATCH_LAPSES_NS has passed."""

    v: Literal[1] = 1


class Vehicles(Struct, tag_field="type", tag="vehicles"):
    """Every vehicle whose report is not stale."""

    hub: str
    time_ns: int
    vehicles: list[Vehicle]
    v: Literal[1] = 1
