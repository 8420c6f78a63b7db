// Things that move. params: gloss; how much it shines by itself; how sheltered it is from the sun.
// Opaque parts with alpha 0 are multiplied by the tint; for GLASS, alpha is the opacity.
#include "light.glsl"
#ifdef RICH
flat between float glow;
#else
float glow;
#endif

#include "finish.glsl"

between vec4 tone;
#ifdef RICH
between vec3 point;
between vec3 facing;
between vec3 kind;
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    vec3 at = placed(position);
    glow = item_glow();
#ifdef GLASS
    vec4 albedo = colour;
#else
    vec4 albedo = vec4(colour.rgb * mix(item[3].rgb, vec3(1.0), colour.a), 1.0);
#endif
#ifdef RICH
    point = at;
    facing = turned(normal);
    kind = params;
    tone = albedo;
#else
    float sun = textureLod(baked_shade, shade_point(placed(vec3(0.0))), 1.0).r;
    tone = finish(at, turned(normal), albedo, params, sun);
#endif
    gl_Position = to_clip * vec4(at, 1.0);
}
#else
out vec4 pixel;
void main() {
#ifdef RICH
    vec3 unit = normalize(facing);
    // Under a roof, ask about the sun above it: the shadow map is too coarse for a cabin.
    float sun = sunshine(shadow_point(point + to_sun.xyz * (0.08 + 2.0 * kind.z), unit), 1.0);
    pixel = finish(point, unit, tone, kind, sun);
#else
    pixel = tone;
#endif
}
#endif
