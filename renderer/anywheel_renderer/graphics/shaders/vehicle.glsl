// Many vehicles of one shape. params: gloss; which lamp it is, as in `design.Lamp`.
// Parts with alpha 0 are multiplied by the paint. CASTER draws depth alone.
#include "light.glsl"
const float glow = 1.0;
#include "finish.glsl"

between vec3 tone;
#ifdef RICH
between vec3 point;
between vec3 facing;
between vec3 kind;
#endif

#ifdef VERTEX
#include "vehicle_inputs.glsl"
in vec3 position;
in vec3 normal;
in vec4 colour;
in vec3 params;
in vec3 hub;  // of the wheel that this is a part of; z is 0 if there is none
in vec3 stretch;
in vec3 paint;

// The colour with which a lamp shines, and how much.
vec4 shining(int lamp) {
    float dark = lamps.x * gloom(place.xyz);
    vec4 light = vec4(0.0);
    if (lamp == 1) light = vec4(1.0, 0.98, 0.9, lamps.x * 0.8 + dark * 0.2);
    if (lamp == 2) light = vec4(mix(vec3(0.78, 0.07, 0.06), vec3(1.0, 0.24, 0.17), lamps.y), max(dark, lamps.y));
    if (lamp == 3) light = vec4(1.0, 0.2, 0.15, lamps.y);
    if (lamp == 4) light = vec4(1.0, 0.74, 0.12, position.y > 0.0 ? lamps.z : lamps.w);
    if (lamp == 5) light = vec4(0.95, 0.88, 0.68, 0.62 * lamps.x * (1.0 - daylight(place.xyz)) * dark);
    if (lamp == 6) light = vec4(colour.rgb, lamps.x);
    return light;
}

void main() {
    vec3 arm = position - hub, outward = normal;
    if (hub.z > 0.0) {
        float cosine = cos(place.w), sine = sin(place.w);
        vec2 steer = hub.x > 0.0 ? vec2(cosines.w, sines.w) : vec2(1.0, 0.0);
        arm.zx = spin(arm.zx, cosine, sine);
        arm.xy = spin(arm.xy, steer.x, steer.y);
        outward.zx = spin(outward.zx, cosine, sine);
        outward.xy = spin(outward.xy, steer.x, steer.y);
    }
    vec3 at = place.xyz + turned((hub + arm) * stretch);
    gl_Position = to_clip * vec4(at, 1.0);
#ifndef CASTER
    vec4 light = shining(int(params.y + 0.5));
    vec3 albedo = mix(colour.rgb * mix(paint, vec3(1.0), colour.a), light.rgb, light.a);
    vec3 surface = vec3(params.x, step(0.2, light.a), 0.0);
#ifdef RICH
    point = at;
    facing = turned(outward);
    kind = surface;
    tone = albedo;
#else
    float sun = textureLod(baked_shade, shade_point(place.xyz), 1.0).r;
    tone = finish(at, turned(outward), vec4(albedo, 1.0), surface, sun).rgb;
#endif
#endif
}
#elif defined(CASTER)
void main() {}
#else
out vec4 pixel;
void main() {
#ifdef RICH
    vec3 unit = normalize(facing);
    float beyond = textureLod(baked_shade, shade_point(point), 1.0).r;
    float sun = sunshine(shadow_point(point + to_sun.xyz * 0.15, unit), beyond);
    pixel = vec4(finish(point, unit, vec4(tone, 1.0), kind, sun).rgb, 1.0);
#else
    pixel = vec4(tone, 1.0);
#endif
}
#endif
