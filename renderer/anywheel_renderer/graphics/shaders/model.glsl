// Things that move. params: gloss; how much it shines by itself; how sheltered it is from the sun.
// Opaque parts with alpha 0 are multiplied by the tint; for GLASS, alpha is the opacity.
#include "light.glsl"
uniform vec3 tint;
uniform float glow;

const vec3 CABIN_FILL = vec3(0.24, 0.20, 0.15);  // warm, to offset the blue of the sky's light

// A sharp horizon and a tight glint are what make paint look wet, but between vertices they would smear.
#ifdef RICH
const float HORIZON_BLUR = 0.035, GLINT_POWER = 220.0, GLINT = 0.7;
#else
const float HORIZON_BLUR = 0.25, GLINT_POWER = 24.0, GLINT = 0.12;
#endif

vec4 finish(vec3 point, vec3 facing, vec4 albedo, vec3 kind, float sun) {
    float gloss = kind.x, shelter = kind.z;
    vec3 ray = normalize(point - eye.xyz), mirrored = reflect(ray, facing);
    sun *= 1.0 - 0.75 * shelter;
    vec3 lit = albedo.rgb * (light(facing, max(sun, 0.3 * (1.0 - kind.z))) * (1.0 + 0.1 * shelter) + CABIN_FILL * shelter);

    // The clear coat reflects the sky as it is, and the flakes under it reflect it in the paint's colour.
    float above = smoothstep(-HORIZON_BLUR, HORIZON_BLUR, mirrored.z - 0.06);
    vec3 around = mix(vec3(0.17, 0.19, 0.20), sky(mirrored), above);
    float grazing = 1.0 - abs(dot(ray, facing));
    float mirror = gloss * (0.05 + 0.5 * grazing * grazing * grazing * grazing) * (1.0 - 0.6 * shelter);
    lit += albedo.rgb * gloss * (0.30 * around.g - 0.09);
    float toward = max(dot(mirrored, to_sun.xyz), 0.0);
    float glint = gloss * sun * (GLINT * pow(toward, 8.0 + GLINT_POWER * gloss) + 0.10 * pow(toward, 10.0));
    vec3 shown = mix(lit, around, mirror) + GLARE * glint;

    // A pale lamp that is brighter than the screen can show clips toward white, as it does on film.
    vec3 lamp = albedo.rgb * max(glow, 1.0);
    shown = min(mix(shown, lamp, min(kind.y * glow, 1.0)), 1.0);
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
