"""The light and the air of a world: what `weather.glsl` reads, and the rain and the glow of lamps."""

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.glows import GLOW, Glows
from anywheel_renderer.graphics.gpu import TEXTURE_UNITS, UNIFORM_BLOCKS, Gpu
from anywheel_renderer.graphics.lamp_maps import LAMP_HEIGHT_M, Tunnels, find_lamps, lamp_pools
from anywheel_renderer.graphics.sky_colours import lamps_on, overcast, sky_colours
from anywheel_renderer.world.weather import CLEAR_DAY, Weather
from anywheel_renderer.world.world import World

BEAM = np.dtype(
    [
        ("place", "f4", 3),  # on the ground under the middle of the car's nose
        ("strength", "f4"),
        ("way", "f4", 3),
        ("speed_mps", "f4"),
        ("driven", "?"),  # by a seat
    ]
)
"""A car's pair of headlamps."""

_BEAMS_LOW, _BEAMS_RICH = 3, 6  # as in weather.glsl
_BEAM_MIDDLE_M, _BEAM_FAR_M, _BEAM_FADE_M = 15.0, 150.0, 10.0
_HALOS_FAR_M, _STREAKS_FAR_M = 260.0, 110.0
_SODIUM = (1.0, 0.80, 0.48)
_DROPS_LOW, _DROPS_RICH = 1800, 4500


def _drops(count: int) -> Mesh:
    random = np.random.default_rng(7)
    params = np.empty((count, 3, 3))
    params[..., :2], params[..., 2] = ((-1, 0), (1, 0), (0, 1)), random.random((count, 1))
    return Mesh.of(random.random((count, 1, 3)).repeat(3, axis=1), "#ffffff", params)


class Atmosphere:
    """It chooses the variants of the shaders, so it is made before anything that is drawn in it."""

    def __init__(self, gpu: Gpu, world: World, weather: Weather) -> None:
        self._gpu, self._world = gpu, world
        self.weather = weather
        self.any_weather = weather != CLEAR_DAY
        """Without it, the shaders can show nothing but a clear day, and cost less."""
        self.tunnels = Tunnels(world)
        self.switches = ("WEATHER",) * self.any_weather + ("TUNNELS",) * bool(self.tunnels)
        gpu.switches = self.switches
        self.beams: Array = np.zeros(0, BEAM)
        self.car_halos: Array = np.zeros(0, GLOW)
        self.car_streaks: Array = np.zeros(0, GLOW)
        self._beam_count = _BEAMS_RICH if gpu.quality.shadow_px else _BEAMS_LOW
        self._values = np.zeros((10 + 2 * self._beam_count, 4), "f4")
        self._colour_sky()
        self._block = gpu.context.buffer(reserve=self._values.nbytes, dynamic=True)
        self._lamps = self._near_lamps = np.zeros(0, GLOW)
        if self.tunnels:
            self._load_tunnels()
        if self.any_weather:
            self._load_weather()

    @property
    def gloom(self) -> float:
        """How far drivers in the open have their lamps on, from 0 to 1."""
        return max(lamps_on(self.weather), overcast(self.weather))

    @property
    def hidden_m(self) -> float:
        """Beyond this, fog leaves a thousandth of a thing's contrast."""
        return 2.3 * (self.weather.visibility_m or np.inf)

    def can_show(self, weather: Weather) -> bool:
        return self.any_weather or weather == CLEAR_DAY

    def ground_light(self) -> Array:
        """The world's baked shade. In any weather, the street lamps' pools are a second channel."""
        shade = self._world.shade
        if not self.any_weather:
            return shade
        return np.stack([shade, lamp_pools(self._lamps["place"], self._world.side_m, len(shade))], axis=-1)

    def begin_frame(self, weather: Weather) -> None:
        self._gpu.switches = self.switches
        if weather != self.weather:
            self.weather = weather
            self._colour_sky()

    def look(self, camera: Camera) -> None:
        """Before a view is drawn, into the viewport in use."""
        if not self.switches:
            return
        _, _, bottom, top = camera.tangents
        self._values[7, 3] = (top - bottom) / self._gpu.context.viewport[3]
        self._choose_beams(camera)
        self._choose_lamps(camera)
        self._gpu.refill(self._block, self._values.tobytes())
        self._block.bind_to_uniform_block(UNIFORM_BLOCKS["Weather"])
        if self.tunnels:
            self._tunnel_map.use(TEXTURE_UNITS["tunnel_map"])

    def draw(self, camera: Camera) -> None:
        """All that hangs in the air, after all that is opaque."""
        if not self.any_weather:
            return
        lamps = self._near_lamps
        if self.weather.rain:
            glows = np.concatenate([lamps, self.car_streaks])
            self._streaks.draw(glows[_ahead(camera, glows["place"], _STREAKS_FAR_M)])
        self._halos.draw(np.concatenate([lamps, self.car_halos]))
        if self.weather.rain:
            self._gpu.draw(*self._rain)

    def _colour_sky(self) -> None:
        self._values[:8] = sky_colours(self.weather)
        self.overcast = bool(self._values[2, 3] == 1)

    def _load_tunnels(self) -> None:
        tunnels = self.tunnels
        height, width, _ = tunnels.map.shape
        self._tunnel_map = self._gpu.context.texture(
            (width, height), 3, tunnels.map.astype("f2").data, dtype="f2"
        )
        self._tunnel_map.repeat_x = self._tunnel_map.repeat_y = False
        self._tunnel_map.filter = (moderngl.LINEAR, moderngl.LINEAR)
        factor = 1 / (np.array([width, height]) * tunnels.texel_m)
        self._values[9] = *factor, *(-tunnels.corner * factor)

    def _load_weather(self) -> None:
        gpu, places = self._gpu, find_lamps(self._world)
        places = places[~self.tunnels.roofed(places - (0, 0, 1))]
        self._lamps = lamps = np.zeros(len(places), GLOW)
        lamps["place"], lamps["colour"], lamps["radius_m"] = places - (0, 0, 0.1), _SODIUM, 1.5
        lamps["ground_z"] = places[:, 2] - LAMP_HEIGHT_M  # asking the ground would index the whole world
        self._halos, self._streaks = Glows(gpu), Glows(gpu, "STREAK")
        drops = _drops(_DROPS_RICH if gpu.quality.shadow_px else _DROPS_LOW)
        buffer = gpu.context.buffer(drops.vertices.tobytes())
        self._rain = gpu.mesh_array(gpu.program("rain"), buffer), 3 * len(drops)

    def _choose_beams(self, camera: Camera) -> None:
        """Those that light most of the view. The last fades as another comes to take its place."""
        beams, rows = self.beams, self._values[10:].reshape(-1, 8)
        rows[:] = 0
        if not len(beams):
            return
        nearest = beams[np.linalg.norm(beams["place"] - camera.position, axis=1).argmin()]
        self._values[8] = *(nearest["way"] * nearest["speed_mps"]), nearest["place"][2]
        beams = beams[beams["strength"] > 0]
        middles = beams["place"] + _BEAM_MIDDLE_M * (beams["way"] - camera.forward)
        gaps = np.linalg.norm(middles - camera.position, axis=1) * np.where(beams["driven"], 0.25, 1)
        order = np.argsort(gaps)
        limit = gaps[order[self._beam_count :]].min(initial=_BEAM_FAR_M)
        chosen = order[: self._beam_count]
        rows, beams = rows[: len(chosen)], beams[chosen]
        rows[:, :3], rows[:, 4:7] = beams["place"], beams["way"]
        rows[:, 3] = beams["strength"] * np.clip((limit - gaps[chosen]) / _BEAM_FADE_M, 0, 1)

    def _choose_lamps(self, camera: Camera) -> None:
        lit = lamps_on(self.weather)
        lamps = self._lamps if lit else self._lamps[:0]
        if len(lamps):
            far_m = min(_HALOS_FAR_M * self._gpu.quality.reach, self.hidden_m)
            gaps = np.linalg.norm(lamps["place"] - camera.position.astype("f4"), axis=1)
            self._values[5, 3] = np.average(lamps["place"][:, 2], weights=(gaps + 10) ** -4.0)
            seen = np.flatnonzero(gaps < far_m)
            seen = seen[_ahead(camera, lamps["place"][seen], far_m)]
            lamps = lamps[seen]
            lamps["strength"] = lit * np.minimum(4 * (1 - gaps[seen] / far_m), 1)
        self._near_lamps = lamps


def _ahead(camera: Camera, points: Array, far_m: float) -> Array:
    metres = (points - camera.position) @ camera.forward
    within: Array = (metres > 0) & (metres < far_m)
    return within
