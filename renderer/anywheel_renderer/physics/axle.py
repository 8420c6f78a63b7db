"""The settings that an axle's two wheels share."""

from typing import Annotated

from anywheel_renderer.physics.settings import Settings, within


class AxleSpec(Settings, frozen=True):
    """Every value is for one wheel, except the track and the anti-roll bar."""

    track_m: Annotated[float, within(0.8, 2.6)] = 1.55
    """Between the middles of the two tyres."""
    radius_m: Annotated[float, within(0.2, 0.7)] = 0.32
    """From the hub to the road, under the car's weight."""
    width_m: Annotated[float, within(0.08, 0.6)] = 0.22
    """Of the tyre, as it is drawn."""
    mass_kg: Annotated[float, within(5, 200)] = 32.0
    """Unsprung: wheel, tyre, hub and brake."""
    inertia_kg_m2: Annotated[float, within(0.2, 40)] = 1.3
    """About the hub."""
    spring_n_m: Annotated[float, within(2_000, 500_000)] = 30_000.0
    """Measured at the wheel."""
    damper_n_s_m: Annotated[float, within(100, 50_000)] = 2_800.0
    travel_m: Annotated[float, within(0.03, 0.4)] = 0.12
    """From rest to the bump stop, and as far again to full droop."""
    anti_roll_n_m_rad: Annotated[float, within(0, 500_000)] = 15_000.0
    """The bar's torque for each radian that the body rolls over the axle."""
    brake_n_m: Annotated[float, within(50, 30_000)] = 1_500.0
    """At full pedal."""
    handbrake_n_m: Annotated[float, within(0, 30_000)] | None = None
    """If left out, none at the front and twice what locks the wheel at the rear."""
    tyre_spring_n_m: Annotated[float, within(30_000, 2_000_000)] = 220_000.0
    forward_grip: Annotated[float, within(0.3, 2.0)] = 1.05
    """Peak force over load on asphalt, driving or braking."""
    sideways_grip: Annotated[float, within(0.3, 2.0)] = 1.0
    """Peak force over load on asphalt, cornering."""
    forward_stiffness: Annotated[float, within(5, 40)] = 22.0
    """Force over load for each unit of slip ratio, at small slip."""
    sideways_stiffness: Annotated[float, within(5, 40)] = 20.0
    """Force over load for each radian of slip angle, at small slip."""
    grip_shape: Annotated[float, within(1.05, 1.7)] = 1.3
    """The Magic Formula's C. The higher it is, the more grip a sliding tyre loses."""
    load_sensitivity: Annotated[float, within(0, 0.3)] = 0.1
    """The share of grip that is lost when the load doubles."""
    rolling_resistance: Annotated[float, within(0, 0.1)] = 0.013
    """Force over load on asphalt."""
