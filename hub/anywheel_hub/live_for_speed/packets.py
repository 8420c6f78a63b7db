"""A vehicle as an OutGaugePack and as an OutSimPack, laid out as Live for Speed's InSim.txt says."""

import math
import struct

from anywheel_protocol import Vehicle

_GAUGE = struct.Struct("<I4sHBB7f2I3f16s16si")
_SIM = struct.Struct("<I12f3ii")

_SHOW_KM_AND_BAR = 16384 | 32768
_SHIFT_LIGHT, _HANDBRAKE_LIGHT, _TRACTION_LIGHT, _ABS_LIGHT = 1, 1 << 2, 1 << 4, 1 << 10
_LIGHTS = _SHIFT_LIGHT | _HANDBRAKE_LIGHT | _TRACTION_LIGHT | _ABS_LIGHT
_SHIFT_AT = 0.95  # of the red line
# Nothing simulates these. They are a healthy engine's, so that no dashboard raises an alarm.
_TURBO_BAR, _ENGINE_C, _FUEL, _OIL_BAR, _OIL_C = 0.0, 90.0, 1.0, 4.0, 90.0
_UNITS_PER_M = 65536


def gauge_packet(vehicle: Vehicle, time_ms: int, sender_id: int) -> bytes:
    lit = (
        _SHIFT_LIGHT * (0.0 < vehicle.redline_rpm * _SHIFT_AT <= vehicle.rpm)
        | _HANDBRAKE_LIGHT * vehicle.handbrake
        | _TRACTION_LIGHT * vehicle.traction_active
        | _ABS_LIGHT * vehicle.abs_active
    )
    packet = _GAUGE.pack(
        *(time_ms % 2**32, b"ANY", _SHOW_KM_AND_BAR, vehicle.gear + 1, vehicle.seat + 1),
        *(abs(vehicle.speed_mps), vehicle.rpm, _TURBO_BAR, _ENGINE_C, _FUEL, _OIL_BAR, _OIL_C),
        *(_LIGHTS, lit, vehicle.throttle, vehicle.brake, 0.0),
        f"{vehicle.distance_m / 1000:.1f} km".encode()[:15],
        f"Lap {vehicle.lap}".encode()[:15] if vehicle.lap else b"",
        sender_id,
    )
    return packet if sender_id else packet[:-4]


def sim_packet(vehicle: Vehicle, time_ms: int, sender_id: int) -> bytes:
    """The world's axes are ours. The car's differ: its x is to the right, and at heading 0 it faces north."""
    yaw, pitch, roll = map(math.radians, (vehicle.yaw_deg, vehicle.pitch_deg, vehicle.roll_deg))
    packet = _SIM.pack(
        time_ms % 2**32,
        *_spin_in_world(vehicle, yaw, pitch),
        *(math.remainder(yaw - math.pi / 2, math.tau), -pitch, roll),
        *(vehicle.ax_mps2, vehicle.ay_mps2, vehicle.az_mps2),
        *(vehicle.vx_mps, vehicle.vy_mps, vehicle.vz_mps),
        *map(_fixed_point, (vehicle.x_m, vehicle.y_m, vehicle.z_m)),
        sender_id,
    )
    return packet if sender_id else packet[:-4]


def _spin_in_world(vehicle: Vehicle, yaw: float, pitch: float) -> tuple[float, float, float]:
    """The angular velocity in rad/s, from the rates of the three angles."""
    rates_dps = (vehicle.roll_rate_dps, vehicle.pitch_rate_dps, vehicle.yaw_rate_dps)
    roll_rate, left, yaw_rate = map(math.radians, rates_dps)
    ahead, up = roll_rate * math.cos(pitch), yaw_rate - roll_rate * math.sin(pitch)
    cos, sin = math.cos(yaw), math.sin(yaw)
    return ahead * cos - left * sin, ahead * sin + left * cos, up


def _fixed_point(metres: float) -> int:
    """The format ends 32 km from the origin."""
    return max(-(2**31), min(2**31 - 1, round(metres * _UNITS_PER_M)))
