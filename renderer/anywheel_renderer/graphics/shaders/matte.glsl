// Scenery. params: x, how far a copy's tint shifts the colour; y, how much it shines by itself.
#include "light.glsl"
between vec3 lit;
#ifdef RICH
between vec3 shaded;
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    vec3 point = placed(position), facing = turned(normal), albedo = colour.rgb;
#ifdef INSTANCED
    albedo *= 1.0 + params.x * size_tint.y * vec3(0.30, 0.15, 0.02);
#endif
    vec4 air = haze(point);
    lit = albedo * mix(light(facing, 1.0), vec3(1.0), params.y) * air.a + air.rgb;
#ifdef RICH
    shaded = albedo * mix(light(facing, 0.1), vec3(1.0), params.y) * air.a + air.rgb;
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
}
#endif
