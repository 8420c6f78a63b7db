// Things that move. params: gloss; how much it shines by itself; how sheltered it is from the sun.
// Opaque parts with alpha 0 are multiplied by the tint; for GLASS, alpha is the opacity.
#include "light.glsl"
uniform vec3 tint;
uniform float glow;

vec4 finish(vec3 point, vec3 facing, vec4 albedo, vec3 kind, float sun) {
    vec3 ray = normalize(point - eye.xyz), mirrored = reflect(ray, facing);
    sun *= 1.0 - 0.75 * kind.z;
    vec3 lit = albedo.rgb * light(facing, sun) * (1.0 + 0.22 * kind.z);
    float grazing = 1.0 - abs(dot(ray, facing));
    float mirror = kind.x * (0.07 + 0.55 * grazing * grazing * grazing * grazing);
    vec3 around = mix(vec3(0.20, 0.22, 0.22), sky(mirrored), smoothstep(-0.06, 0.10, mirrored.z));
    float glint = kind.x * sun * 0.75 * pow(max(dot(mirrored, to_sun.xyz), 0.0), 20.0 + 70.0 * kind.x);
    vec3 shown = mix(mix(lit, around, mirror) + GLARE * glint, albedo.rgb * (1.0 + 0.5 * max(glow - 1.0, 0.0)), min(kind.y * glow, 1.0));
    vec4 air = haze(point);
    return vec4(shown * air.a + air.rgb, min(albedo.a + mirror + glint, 1.0));
}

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
#ifdef GLASS
    vec4 albedo = colour;
#else
    vec4 albedo = vec4(colour.rgb * mix(tint, vec3(1.0), colour.a), 1.0);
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
