"""Glacier: a steeply banked run through snow, firs and hoops of ice, with a jump on the way down."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.world import palette
from anywheel_renderer.world.circuits import landmarks
from anywheel_renderer.world.circuits.layout import Layout
from anywheel_renderer.world.circuits.track import WALL_M, Livery, Track
from anywheel_renderer.world.woods import scatter
from anywheel_renderer.world.world import World

_CORNERS = (
    (0, -125, 0),
    (215, -125, 48),
    (205, -5, 46),
    (50, -5, 48),
    (40, 140, 46),
    (-165, 140, 52),
    (-165, -125, 52),
)
LAYOUT = Layout(
    _CORNERS,
    heights=((0, 2.0), (110, 2.0), (330, 9.0), (620, 17.0), (740, 14.0), (980, 2.0)),
    bank_deg=16,
    jumps=(848,),
)
_ICE, _VIOLET = "#8fdcf7", "#8a4fe0"
_FLAGS = (palette.RED, _VIOLET, palette.ORANGE)
_LIVERY = Livery("#4f74a8", _VIOLET, (_ICE, "#2f8fe0"), "#dcebf8", "#ff8a3c", _FLAGS)
_LAKE = (-65.0, -15.0)


def build(seed: int) -> World:
    track = Track("glacier", LAYOUT, _LIVERY, seed)
    site, noise = track.site, track.noise
    x, y = site.terrain.grid()
    ridges = 1 - 2 * np.abs(noise(x, y, 300, 2))
    peaks = smoothstep(60, 520, track.road_m) * (170 + 95 * ridges + 25 * noise(x, y, 90, 2))
    lake = smoothstep(62, 42, np.hypot(x - _LAKE[0], (y - _LAKE[1]) * 0.8) + 8 * noise(x, y, 40))
    site.terrain.heights += (9 + 0.05 * np.clip(y, -140, 140) + 3 * noise(x, y, 50, 2) + peaks) * (
        1 - lake
    ) + 3 * lake
    track.lay(stand_side=-1)
    z = site.terrain.heights
    slope = np.hypot(*np.gradient(z, site.terrain.cell_m))
    site.tint("#eef4ff", np.ones(z.shape))
    site.tint("#c9def7", smoothstep(0.0, 0.9, noise(x, y, 70, 2)))
    site.tint("#66738f", smoothstep(0.85, 1.15, slope + 0.2 * noise(x, y, 40)))
    site.tint("#6fcdf2", smoothstep(0.8, 1.0, lake))
    for s in (*range(70, 130, 12), *range(640, 690, 12)):
        hoop = landmarks.arch(WALL_M + 4, 9.5, 0.9, (_ICE, "#5fb8f0", "#c9f1fd"), 4)
        track.span(hoop.with_params((0, 0.55, 0)), s)
    for s, side in ((205, -1), (420, 1), (560, -1), (930, -1)):
        track.put_beside(
            landmarks.snowman(site.random).scaled(1.4, 1.4, 1.4), s, side * (WALL_M + 10), clear_m=15
        )
    for s in (20, 38, 335, 850):
        track.put_beside(landmarks.igloo(), s, WALL_M + 12, clear_m=13)
    for east, north in track.spots((track.room_m > 4) & (track.road_m < 50), 40):
        track.put(landmarks.ice_crystals(site.random, site.random.uniform(7, 16)), east, north, clear_m=7)
    woods = smoothstep(-0.3, 0.4, noise(x, y, 90)) * (slope < 0.7) * (lake < 0.1) * smoothstep(90, 40, z)
    scatter(
        site,
        0.55 * woods * smoothstep(16, 30, track.road_m),
        14.0,
        {"snowy fir": 1.0},
        track.room_m,
        (0.7, 1.4),
    )
    return track.finish()
