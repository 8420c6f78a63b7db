"""Sprint: round a lagoon on a tropical island, with banked bends and one jump."""

from itertools import cycle

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.world import palette
from anywheel_renderer.world.circuits import landmarks
from anywheel_renderer.world.circuits.layout import Layout
from anywheel_renderer.world.circuits.track import WALL_M, Livery, Track
from anywheel_renderer.world.paving.strips import area
from anywheel_renderer.world.woods import scatter
from anywheel_renderer.world.world import World

_CORNERS = (
    (-10, -100, 0),
    (180, -100, 52),
    (180, 105, 50),
    (-20, 105, 60),
    (-100, 45, 60),
    (-215, 70, 48),
    (-205, -100, 50),
)
LAYOUT = Layout(
    _CORNERS,
    heights=((0, 2.0), (150, 2.0), (340, 7.0), (540, 2.0), (780, 3.5), (930, 2.0)),
    bank_deg=10,
    jumps=(446,),
)
_PINK, _TEAL = "#ff5d8f", "#13b5b1"
_BRIGHTS = (_PINK, palette.YELLOW, _TEAL, palette.ORANGE, palette.SIGN_BLUE)
_LIVERY = Livery("#5c606b", palette.RED, (palette.WHITE, _TEAL), "#e9dcb4", palette.YELLOW, _BRIGHTS)
_SHALLOW, _DEEP = "#3fe0d0", "#0a8fd0"
_ISLANDS = ((640, 260, 210, 150), (-720, 420, 200, 95), (-250, -760, 180, 60), (120, 780, 150, 55))
"""The x, y, radius and height of each that lies on the horizon."""
_LIGHTHOUSE = (228.0, -92.0)


def build(seed: int) -> World:
    track = Track("sprint", LAYOUT, _LIVERY, seed)
    site, noise = track.site, track.noise
    x, y = site.terrain.grid()
    shore_m = np.minimum(track.road_m, np.hypot(x - _LIGHTHOUSE[0], y - _LIGHTHOUSE[1]) + 12)
    shore_m = shore_m + 16 * noise(x, y, 70, 2) - 22 * smoothstep(90, 40, np.hypot(x + 25, y + 125))
    heights = 2.2 - 2.6 * smoothstep(12, 42, shore_m) - 5 * smoothstep(36, 130, shore_m)
    for east, north, radius, high in _ISLANDS:
        out = np.hypot(x - east, y - north) / radius + 0.13 * noise(x, y, 70, 2)
        heights += high * np.clip(1 - out, 0, 0.85) ** 1.4
    site.terrain.heights += heights
    track.lay(stand_side=-1)
    z = site.terrain.heights
    site.tint("#f6e3a8", np.ones(z.shape))
    site.tint("#63c24a", smoothstep(1.7, 2.6, z + 0.9 * noise(x, y, 40)))
    site.tint("#2f9148", smoothstep(6, 25, z))
    site.tint("#6e625f", smoothstep(55, 85, z + 15 * noise(x, y, 50)))
    _sea(track)
    _seaside(track)
    scatter(site, (z > 0.7) * (track.road_m < 70) * 0.5, 11.0, {"palm": 1.0}, track.room_m, (0.8, 1.4))
    scatter(site, (z > 1.8) * 0.25, 9.0, {"bush": 1.0}, track.room_m)
    return track.finish()


def _sea(track: Track) -> None:
    """Small tiles near the island, where its colour shows the depth, and large ones out to the horizon."""
    site = track.site
    site.water_z = 0.0
    near, far = (
        area((-half, -half), (half, half), 0.0, rgba(_DEEP), tile) for half, tile in ((400, 21), (4000, 401))
    )
    water = near + far.only(np.abs(far.positions.mean(axis=1)).max(axis=1) > 400)
    x, y, _ = np.moveaxis(water.positions.astype(float), -1, 0)
    deep = smoothstep(0.0, -5.0, site.terrain.height(x, y))
    site.add("water", water.painted(rgba(_SHALLOW) + (rgba(_DEEP) - rgba(_SHALLOW)) * deep[..., None]))


def _seaside(track: Track) -> None:
    z, random, colours = track.site.terrain.heights, track.site.random, cycle(_BRIGHTS)
    track.put(landmarks.lighthouse(), *_LIGHTHOUSE, clear_m=14)
    for s in (50, 59, 68, 77, 86, 690, 699, 708, 717):
        track.put_beside(landmarks.beach_hut(next(colours)), s, WALL_M + 9, clear_m=9)
    for x, y in track.spots((z > 0.3) & (z < 1.6) & (track.room_m > 0) & (track.road_m < 45), 36):
        track.put(landmarks.parasol(next(colours)), x, y)
    for x, y in track.spots((z < -1.2) & (track.road_m < 150), 20):
        track.put(landmarks.sailing_boat(next(colours)), x, y, random.uniform(0, 6))
    for s, colour in ((300, _PINK), (560, palette.YELLOW), (800, palette.ORANGE)):
        track.span(landmarks.arch(WALL_M + 4, 9.5, 0.8, (colour, palette.WHITE)).with_params((0, 0.4, 0)), s)
    for x, y, high in ((90, 10, 26), (300, 60, 50), (-320, 20, 38)):
        track.put(landmarks.balloon((next(colours), palette.WHITE)).moved(0, 0, high), x, y)
