// Walls with windows. params: bays along the wall, storeys up it, and a number that varies the glass.
// Alpha holds the windows' width (high four bits) and height (low four) in fifteenths of a bay.
#include "light.glsl"
#include "large_face.glsl"
between vec2 bay;
between vec3 wall;
between vec3 glass;
flat between vec3 window;
#ifdef WEATHER
between vec3 point;
flat between vec3 facing;
flat between vec3 albedo;
#endif
#ifdef RICH
flat between vec3 shade_ratio;
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    int packed_size = int(colour.a * 255.0 + 0.5);
    window = vec3(vec2(packed_size >> 4, packed_size & 15) / 15.0, params.z);
    bay = params.xy - 0.5 + 0.5 * window.xy;
#ifdef WEATHER
    point = position;
    facing = normal;
    albedo = colour.rgb;
    float sky_share = DAYLIGHT;
#else
    float sky_share = 1.0;
#endif
    vec4 air = corner_haze(position);
    wall = colour.rgb * light(normal, 1.0) * air.a + air.rgb;
    vec3 mirrored = reflect(normalize(position - eye.xyz), normal);
    float gleam = 0.22 + 0.36 * params.z + 0.22 * (1.0 - abs(dot(mirrored, normal)));
    glass = mix(vec3(0.07, 0.12, 0.19) * sky_share, sky(vec3(mirrored.xy, abs(mirrored.z))), gleam) * air.a + air.rgb;
#ifdef RICH
    shade_ratio = light(normal, 0.06) / light(normal, 1.0);
    in_shadow_map = shadow_point(position, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

float panes(vec2 at, vec2 size, vec2 blur) { return stripes(at.x, size.x, blur.x) * stripes(at.y, size.y, blur.y); }

#ifdef WEATHER
// The light of the room behind a window. Where windows are smaller than pixels, it is their average.
vec3 room(vec2 blur) {
    vec2 within = bay + 0.5 - 0.5 * window.xy;
    float chance = hash(floor(within) + floor(window.z * 91.0 + 0.5) + floor(facing.xy * 3.3 + 0.5) * 7.0);
    float shade = fract(chance * 37.0), lit = step(chance, (0.25 + 0.3 * window.z) * LAMPS_ON);
    vec3 colour = shade > 0.86 ? vec3(0.55, 0.72, 0.90) : mix(vec3(0.75, 0.36, 0.11), vec3(1.1, 0.82, 0.42), shade);
    colour *= lit * (0.3 + 0.85 * fract(within.y));
    return mix(colour, vec3(0.28, 0.19, 0.09) * LAMPS_ON, smoothstep(0.5, 1.2, max(blur.x, blur.y)));
}
#endif

void main() {
    vec2 blur = fwidth(bay) + 1e-3;
    float opening = panes(bay, window.xy, blur);
#ifdef RICH
    float near = 1.0 - smoothstep(0.15, 0.5, max(blur.x, blur.y));
    vec3 sun = mix(shade_ratio, vec3(1.0), sunshine(in_shadow_map, 1.0));
    float frame = panes(bay + vec2(0.035, 0.045), min(window.xy + vec2(0.07, 0.075), 1.0), blur);
    float bar = stripes(bay.x - 0.5 * window.x + 0.011, 0.022, blur.x);
    float lintel = stripes(bay.y - window.y + 0.06, 0.06, blur.y);
    vec3 pane = glass * (1.0 + near * 0.34 * (hash(floor(bay) + window.z * 91.0) - 0.5)) * (1.0 - 0.4 * lintel);
    opening *= 1.0 - bar;
#ifdef WEATHER
    vec3 white = 0.38 * light(facing, 1.0);
#else
    vec3 white = vec3(0.38);
#endif
    pixel = vec4(mix(mix(wall, wall * 0.6 + white, frame) * sun, pane, opening), 1.0);
#else
    float lintel = 0.8 + 0.35 * (1.0 - fract(bay.y)) * step(blur.y, 0.2);
    pixel = vec4(mix(wall, glass * lintel, opening), 1.0);
#endif
#ifdef WEATHER
    vec3 lamps = albedo * albedo * lamplight(point, facing, WALL_BEAMS) * (0.8 - 0.7 * opening) + room(blur) * opening;
    pixel.rgb = lamplit(pixel.rgb, lamps);
#endif
}
#endif
