// Scenery. params: x, how far a copy's tint shifts the colour; y, how much it shines by itself.
// Below SHINING, that is a reflective face, which in the dark is bright only in the light of lamps.
#include "light.glsl"
#include "large_face.glsl"
between vec3 lit;
#ifdef RICH
between vec3 shaded;
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
const float SHINING = 0.75;

void main() {
    vec3 point = placed(position), facing = turned(normal), albedo = colour.rgb;
#ifdef INSTANCED
    albedo *= 1.0 + params.x * size_tint.y * vec3(0.30, 0.15, 0.02);
#endif
    vec3 lamps = vec3(0.0), own = vec3(1.0);
#ifdef WEATHER
    lamps = 0.6 * lamplight(point, facing, BEAMS);
    if (params.y < SHINING) own = sqrt(min(DAYLIGHT * DAYLIGHT + 8.0 * lamps, 1.3));
#endif
    vec4 air = corner_haze(point);
#if defined(WEATHER) && defined(TUNNELS)
    if (params.y >= SHINING) air_light *= 1.0 - TUNNEL_AIR * in_tunnel(point).a;  // its ceiling and its lamps
#endif
    lit = albedo * mix(sqrt(sun_and_sky(facing, 1.0) + lamps), own, params.y) * air.a + air.rgb;
#ifdef RICH
    shaded = albedo * mix(sqrt(sun_and_sky(facing, 0.1) + lamps), own, params.y) * air.a + air.rgb;
    in_shadow_map = shadow_point(point, facing);
#endif
    gl_Position = to_clip * vec4(point, 1.0);
}
#else
out vec4 pixel;
void main() {
#ifdef RICH
    pixel = vec4(mix(shaded, lit, sunshine(in_shadow_map, 1.0)), 1.0);
#else
    pixel = vec4(lit, 1.0);
#endif
#ifdef WEATHER
    pixel.rgb = lamplit(pixel.rgb, vec3(0.0));
#endif
}
#endif
