"""CommonRoad's multi-body model of its vehicle 2, and our car with the same parameters."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.integrate import odeint  # type: ignore[import-untyped]
from vehiclemodels.init_mb import init_mb  # type: ignore[import-untyped]
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2  # type: ignore[import-untyped]
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb  # type: ignore[import-untyped]

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.body import BodySpec
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.differential import DifferentialSpec
from anywheel_renderer.physics.simulation import STEP_HZ
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.steering import SteeringSpec
from tests.rigs.proving import NO_ASSISTS, start

SPEED_MPS = 20.0
RAMP_RAD_S = 0.4
_TIMES = np.arange(3 * STEP_HZ) / STEP_HZ
_P = parameters_vehicle2()


@dataclass(frozen=True)
class Response:
    yaw_rate_deg_s: float
    rise_s: float
    """From the start of the ramp until 90 % of the final yaw rate."""
    roll_deg: float

    @classmethod
    def of(cls, yaw_rates: Array, rolls: Array) -> "Response":
        risen = np.argmax(yaw_rates >= 0.9 * yaw_rates[-1])
        return cls(math.degrees(yaw_rates[-1]), float(_TIMES[risen]), abs(math.degrees(rolls[-1])))


def reference_spec() -> CarSpec:
    """Every value is CommonRoad's, or follows from them by the parallel-axis theorem."""
    p, wheelbase = _P, _P.a + _P.b
    unsprung = p.m_uf + p.m_ur
    raised = p.m_s * (p.h_s - p.h_cg) ** 2 + unsprung * (p.h_cg - p.R_w) ** 2
    roll = p.I_Phi_s + p.I_uf + p.I_ur + raised
    pitch = p.I_y_s + p.m_uf * p.a**2 + p.m_ur * p.b**2 + raised

    def axle(track: float, mass: float, spring: float, damper: float, bar: float) -> AxleSpec:
        return AxleSpec(
            track_m=track,
            radius_m=p.R_w,
            mass_kg=mass / 2,
            inertia_kg_m2=p.I_y_w,
            spring_n_m=spring,
            damper_n_s_m=damper,
            anti_roll_n_m_rad=-bar,
            tyre_spring_n_m=p.K_zt,
            forward_grip=p.tire.p_dx1,
            sideways_grip=p.tire.p_dy1,
            forward_stiffness=p.tire.p_kx1,
            sideways_stiffness=-p.tire.p_ky1,
            grip_shape=p.tire.p_cy1,
            load_sensitivity=0.0,  # the reference has none of these, nor Ackermann steering or drag
            rolling_resistance=0.0,
        )

    return CarSpec(
        version=1,
        wheelbase_m=wheelbase,
        body=BodySpec(
            length_m=p.l,
            width_m=p.w,
            mass_kg=p.m,
            front_weight=(p.m_s * p.b / wheelbase + p.m_uf) / p.m,
            centre_height_m=p.h_cg,
            inertia_kg_m2=(roll, pitch, p.I_z),
            drag_area_m2=0.0,
        ),
        front=axle(p.T_f, p.m_uf, p.K_sf, p.K_sdf, p.K_tsf),
        rear=axle(p.T_r, p.m_ur, p.K_sr, p.K_sdr, p.K_tsr),
        steering=SteeringSpec(ackermann=0.0),
        differential=DifferentialSpec(drive="rear", locking=0.0),
    )


def commonroad_step_steer(angle_deg: float) -> Response:
    def slope(state: Array, time_s: float) -> list[float]:
        turning = RAMP_RAD_S if time_s < math.radians(angle_deg) / RAMP_RAD_S else 0.0
        rates: list[float] = vehicle_dynamics_mb(state.tolist(), [turning, 5.0 * (SPEED_MPS - state[3])], _P)
        return rates

    states = odeint(
        slope, init_mb([0, 0, 0, SPEED_MPS, 0, 0, 0], _P), _TIMES, hmax=0.005, rtol=1e-5, atol=1e-6
    )
    return Response.of(states[:, 5], states[:, 6])


def our_step_steer(angle_deg: float) -> Response:
    simulation = start(reference_spec(), SPEED_MPS * 3.6, assists=NO_ASSISTS)
    car, states = simulation.cars[0], []
    for time_s in _TIMES.tolist():
        states.append(car.state())
        steer = car.steer_for(min(RAMP_RAD_S * time_s, math.radians(angle_deg)))
        simulation.step([Controls(steer, throttle=0.15 + 2.0 * (SPEED_MPS - states[-1].speed_mps))])
    return Response.of(np.array([s.yaw_rate for s in states]), np.array([s.roll for s in states]))
