"""The light and the sky's colours in any weather, laid out as `weather.glsl` begins."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.world.weather import Weather

_THRESHOLD = 0.05  # the contrast that is left at the meteorological optical range
_CLEAR_AIR_M = 30_000.0
_OVERCAST_M = (1_000.0, 5_000.0)  # between these visibilities the sun comes out
_TO_SUNSET = unit(TO_SUN * (1, 1, 0.03))

# By day, at dusk and by night. Each has sunlight, skylight and the ground's bounce, which are linear;
# the zenith, the horizon and the horizon toward the sun, in sRGB; and the sunset's linear light.
# fmt: off
_CLEAR = np.array([
    [(1.10, 0.95, 0.70), (0.28, 0.35, 0.49), (0.36, 0.33, 0.28),
     (0.20, 0.47, 0.85), (0.72, 0.84, 0.95), (1.00, 0.94, 0.82), (0, 0, 0)],
    [(0, 0, 0), (0.125, 0.125, 0.235), (0.075, 0.055, 0.065),
     (0.10, 0.17, 0.42), (0.70, 0.50, 0.60), (1.00, 0.62, 0.27), (0.62, 0.25, 0.085)],
    [(0.016, 0.026, 0.052), (0.016, 0.023, 0.056), (0.012, 0.013, 0.022),
     (0.015, 0.03, 0.09), (0.075, 0.11, 0.22), (0.12, 0.17, 0.30), (0, 0, 0)],
])
_OVERCAST = np.array([
    [(0, 0, 0), (0.66, 0.69, 0.74), (0.34, 0.35, 0.35),
     (0.70, 0.73, 0.78), (0.80, 0.82, 0.85), (0.80, 0.82, 0.85), (0, 0, 0)],
    [(0, 0, 0), (0.135, 0.145, 0.225), (0.06, 0.06, 0.08),
     (0.24, 0.27, 0.39), (0.40, 0.41, 0.52), (0.60, 0.48, 0.48), (0.05, 0.025, 0.015)],
    [(0, 0, 0), (0.034, 0.044, 0.085), (0.018, 0.02, 0.032),
     (0.07, 0.09, 0.16), (0.16, 0.185, 0.27), (0.16, 0.185, 0.27), (0, 0, 0)],
])
# fmt: on
_RAIN_CLOUD = np.array([1, 0.68, 0.62, 0.66, 0.80, 0.80, 1])[:, None]  # how much it darkens each


def lamps_on(weather: Weather) -> float:
    """Street lamps and windows, from 0 to 1."""
    return float(np.interp(weather.darkness, (0.2, 0.5, 1.0), (0.0, 0.65, 1.0)))


def overcast(weather: Weather) -> float:
    return max(weather.rain, float(np.interp(weather.visibility_m or _CLEAR_AIR_M, _OVERCAST_M, (1, 0))))


def sky_colours(weather: Weather) -> Array:
    """(8, 4). The lamps' height and the pixel's angle are left for each view to fill in."""
    cloud = overcast(weather)
    hours = _CLEAR + (_OVERCAST * (1 + (_RAIN_CLOUD - 1) * weather.rain) - _CLEAR) * cloud
    weights = np.maximum(1 - np.abs(2 * weather.darkness - np.arange(3)), 0)
    colours = np.tensordot(weights, hours, 1)
    to_glow = unit(TO_SUN + (_TO_SUNSET - TO_SUN) * min(2 * weather.darkness, 1))
    extinction = -math.log2(_THRESHOLD) / (weather.visibility_m or _CLEAR_AIR_M)
    daylight = min(math.sqrt(colours[1, 1] / _CLEAR[0, 1, 1]), 1.0)
    numbers = (weather.darkness, weather.rain, cloud, extinction, lamps_on(weather), 0, daylight, 0)
    return np.column_stack([np.vstack([colours, to_glow]), numbers])
