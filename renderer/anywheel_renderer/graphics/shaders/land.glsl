// Terrain. Each facet takes its normal and colour from its last vertex, and with EVEN its shade too.
#include "light.glsl"
#include "large_face.glsl"
flat between vec3 lit;
flat between vec3 shaded;
between vec2 in_baked_shade;
#ifdef WEATHER
between vec3 point;
flat between vec3 albedo;
#endif
#ifdef RICH
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
#ifdef WEATHER
    point = position;
    albedo = 0.45 * colour.rgb * colour.rgb;
#endif
    vec4 air = corner_haze(position);
    lit = colour.rgb * light(normal, 1.0) * air.a + air.rgb;
    shaded = colour.rgb * light(normal, 0.06) * air.a + air.rgb;
    in_baked_shade = shade_point(position);
#ifdef RICH
    in_shadow_map = shadow_point(position, vec3(0, 0, 1));
#else
    shaded = mix(shaded, lit, smoothstep(600.0, 780.0, distance(position, eye.xyz)));  // as the trees go
#endif
#ifdef EVEN
    lit = mix(shaded, lit, textureLod(baked_shade, in_baked_shade, 0.0).r);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#elif defined(EVEN)
out vec4 pixel;
void main() { pixel = vec4(lit, 1.0); }
#else
out vec4 pixel;
void main() {
    vec2 baked = baked_at(in_baked_shade);
    float sun = baked.r, grain = 1.0;
#ifdef RICH
    vec2 metres = in_baked_shade / to_sun.w;
    float near = 1.0 - smoothstep(0.05, 0.6, length(fwidth(metres)));
    float tufts = noise(metres * 0.9) + 0.6 * noise(metres * 4.1) - 0.8;
    sun = sunshine(in_shadow_map, sun);
    grain += 0.07 * near * tufts;
#endif
    pixel = vec4(mix(shaded, lit, sun) * grain, 1.0);
#ifdef WEATHER
    vec3 lamps = street_light(baked.g) + headlight(point, vec3(0, 0, 1), BEAMS);
    pixel.rgb = lamplit(pixel.rgb, albedo * lamps * (grain * grain));
#endif
}
#endif
