"""Canyon: between red cliffs in a desert, under arches of rock and over three jumps."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.world import palette
from anywheel_renderer.world.circuits import landmarks
from anywheel_renderer.world.circuits.layout import Layout
from anywheel_renderer.world.circuits.track import WALL_M, Livery, Track
from anywheel_renderer.world.woods import scatter
from anywheel_renderer.world.world import World

_CORNERS = (
    (-20, 110, 0),
    (170, 110, 44),
    (205, -110, 44),
    (10, -110, 50),
    (-50, -50, 50),
    (-215, -95, 40),
    (-185, 110, 44),
)
LAYOUT = Layout(
    _CORNERS,
    heights=((0, 2.0), (110, 2.0), (205, 7.0), (320, 5.0), (410, 7.0), (560, 3.0), (780, 8.0), (960, 2.0)),
    bank_deg=6,
    jumps=(258, 468, 875),
)
_TURQUOISE = "#1f9e9a"
_FLAGS = (_TURQUOISE, palette.YELLOW, palette.WHITE)
_LIVERY = Livery("#80604e", _TURQUOISE, (palette.YELLOW, "#3a2c2a"), "#b4552f", "#ffd23c", _FLAGS)
_STRATA = ("#b8472a", "#dd7a3c", "#a63d28", "#eaa565", "#c85a30")
_STRATUM_M = 9.0


def build(seed: int) -> World:
    track = Track("canyon", LAYOUT, _LIVERY, seed)
    site, noise = track.site, track.noise
    x, y = site.terrain.grid()
    open_start = smoothstep(60, 130, np.hypot(x + 30, y - 125))
    rock = noise(x, y, 150, 2) + 0.12 + 0.5 * smoothstep(330, 800, track.road_m)
    rock = np.minimum(rock, (track.road_m - 26 + 8 * noise(x, y, 45)) / 110) * open_start
    mesas = (
        20 * smoothstep(0.02, 0.12, rock)
        + 26 * smoothstep(0.26, 0.36, rock)
        + 44 * smoothstep(0.62, 0.74, rock)
    )
    site.terrain.heights += 3.5 + 2.5 * noise(x, y, 60, 2) + mesas
    track.lay(stand_side=1)
    z = site.terrain.heights
    cliffs = smoothstep(0.3, 0.7, np.hypot(*np.gradient(z, site.terrain.cell_m)))
    site.tint("#eeb062", np.ones(z.shape))
    site.tint("#dc8748", np.maximum(smoothstep(-0.3, 0.6, noise(x, y, 55, 2)), smoothstep(12, 22, z)))
    for layer, colour in enumerate(_STRATA):
        site.tint(colour, cliffs * (z // _STRATUM_M % len(_STRATA) == layer))
    for s in (95, 330, 625):  # slender, since the shared camera looks over them
        track.span(landmarks.arch(WALL_M + 5, 9.5, 1.1, _STRATA, 5).with_params((0, 0.2, 0)), s)
    for s in (185, 390):
        great = landmarks.arch(20, 24, 5, _STRATA, 5).with_params((0, 0.2, 0))
        track.put_beside(great.turned("z", np.pi / 2), s, WALL_M + 26, clear_m=30)
    track.put_beside(landmarks.water_tower(), 45, -WALL_M - 12, clear_m=10)
    floor = (cliffs < 0.2) & (z < 14)
    for east, north in track.spots(floor & (track.room_m > 9) & (track.road_m < 130), 34):
        tower = landmarks.rock_tower(site.random, site.random.uniform(13, 32), _STRATA)
        track.put(tower, east, north, site.random.uniform(0, 6), clear_m=9)
    scatter(
        site,
        (cliffs < 0.3) * (0.08 + 0.3 * (track.road_m < 45)),
        12.0,
        {"cactus": 1.0},
        track.room_m,
        (0.7, 1.5),
    )
    return track.finish()
