// Walls with windows. params: bays along the wall, storeys up it, and a number that varies the glass.
// Alpha holds the windows' width (high four bits) and height (low four) in fifteenths of a bay.
#include "light.glsl"
between vec2 bay;
between vec3 wall;
between vec3 glass;
flat between vec3 window;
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
    vec4 air = haze(position);
    wall = colour.rgb * light(normal, 1.0) * air.a + air.rgb;
    vec3 mirrored = reflect(normalize(position - eye.xyz), normal);
    float gleam = 0.22 + 0.36 * params.z + 0.22 * (1.0 - abs(dot(mirrored, normal)));
    glass = mix(vec3(0.07, 0.12, 0.19), sky(vec3(mirrored.xy, abs(mirrored.z))), gleam) * air.a + air.rgb;
#ifdef RICH
    shade_ratio = light(normal, 0.06) / light(normal, 1.0);
    in_shadow_map = shadow_point(position, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

float panes(vec2 at, vec2 size, vec2 blur) { return stripes(at.x, size.x, blur.x) * stripes(at.y, size.y, blur.y); }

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
    pixel = vec4(mix(mix(wall, wall * 0.6 + 0.38, frame) * sun, pane, opening * (1.0 - bar)), 1.0);
#else
    float lintel = 0.8 + 0.35 * (1.0 - fract(bay.y)) * step(blur.y, 0.2);
    pixel = vec4(mix(wall, glass * lintel, opening), 1.0);
#endif
}
#endif
