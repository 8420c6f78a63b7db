// Roads and pavements. Markings are computed, not laid on top, so they neither flicker nor alias.
// params: metres left of the centre line, metres along it, and the edge lines' offset.
// Alpha is a `world.paving.Marking`.
#include "light.glsl"
between vec4 across_along_shade;
between vec4 air;
flat between vec3 albedo;
flat between vec3 lit;
between float edge;
flat between vec3 pattern;  // the centre line's duty, zebra, slabs
#ifdef RICH
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    int marking = int(colour.a * 255.0 + 0.5);
    float duty = marking == 1 ? 0.375 : marking == 2 ? 1.0 : 0.0;
    edge = params.z > 0.0 ? params.z : -1e3;
    pattern = vec3(duty, marking == 3, marking == 4);
    across_along_shade = vec4(params.xy, shade_point(position));
    air = haze(position);
    albedo = colour.rgb;
    lit = light(normal, 1.0);
#ifdef RICH
    in_shadow_map = shadow_point(position, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;
const vec3 PAINT = vec3(0.93, 0.92, 0.87);

float line(float x, float blur) {
    return max(min(x + 0.5 * blur, 0.075) - max(x - 0.5 * blur, -0.075), 0.0) / blur;
}

void main() {
    vec2 metres = across_along_shade.xy, blur = fwidth(metres) + 1e-3;
    float paint = line(abs(metres.x) - edge, blur.x)
        + line(metres.x, blur.x) * stripes(metres.y * 0.125, pattern.x, blur.y * 0.125)
        + pattern.y * stripes(metres.x + 0.25, 0.5, blur.x);
    vec3 surface = mix(albedo, PAINT, paint);
    float sun = texture(baked_shade, across_along_shade.zw).r;
#ifdef RICH
    sun = sunshine(in_shadow_map, sun);
    vec2 spot = across_along_shade.zw / to_sun.w;
    float near = 1.0 - smoothstep(0.02, 0.25, length(fwidth(spot)));
    float joints = max(stripes(metres.x, 0.03, blur.x), stripes(metres.y, 0.03, blur.y));
    float worn = step(0.01, pattern.x) * cos(metres.x * 3.4);
    surface *= 0.96 + 0.07 * noise(spot * 0.22) + 0.07 * near * (noise(spot * 11.0) - 0.5)
        - 0.2 * pattern.z * joints + 0.022 * worn;
#endif
    pixel = vec4(surface * mix(sqrt(SKYLIGHT) * vec3(1.24, 1.17, 1.10), lit, sun) * air.a + air.rgb, 1.0);
}
#endif
