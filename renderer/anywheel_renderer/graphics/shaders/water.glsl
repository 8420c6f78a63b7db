// Still water that mirrors the sky.
#include "light.glsl"
#include "large_face.glsl"
between vec3 point;
between vec3 tone;

vec3 water(vec3 at, vec3 deep, vec3 facing) {
    vec3 ray = normalize(at - eye.xyz), mirrored = reflect(ray, facing);
    float grazing = pow(max(1.0 - abs(dot(ray, facing)), 0.0), 5.0);
    vec3 glint = GLARE * pow(max(dot(mirrored, to_sun.xyz), 0.0), 200.0);
#ifdef WEATHER
    vec4 air = vec4(0.0, 0.0, 0.0, 1.0);
    deep *= DAYLIGHT;
    glint *= SUNLIGHT.b / 0.7;
#else
    vec4 air = haze(at);
#endif
    return (mix(deep, sky(vec3(mirrored.xy, abs(mirrored.z) + 0.1)), 0.1 + 0.5 * grazing) + glint) * air.a + air.rgb;
}

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    point = position;
    corner_haze(position);
#ifdef RICH
    tone = colour.rgb;
#else
    tone = water(position, colour.rgb, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;
void main() {
#ifdef RICH
    vec2 slope = vec2(noise(point.xy * 0.35 + eye.w * 0.4), noise(point.yx * 0.3 - eye.w * 0.3)) - 0.5;
    float near = 1.0 / (1.0 + 0.3 * length(fwidth(point.xy)));
    pixel = vec4(water(point, tone, normalize(vec3(slope * 0.22 * near, 1.0))), 1.0);
#else
    pixel = vec4(tone, 1.0);
#endif
#ifdef WEATHER
    pixel.rgb = lamplit(pixel.rgb, vec3(0.0));
#endif
}
#endif
