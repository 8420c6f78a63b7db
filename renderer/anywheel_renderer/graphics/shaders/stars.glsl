// The stars, the moon and the setting sun. position: a star's direction. params: the corner, and which it is.
// Alpha is a star's brightness.
#include "light.glsl"
flat between vec4 tone;
flat between int kind;
between vec2 corner;
const int STAR = 0, MOON = 1, SUN = 2;

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    kind = int(params.z);
    corner = params.xy;
    vec3 direction = position;
    float size = max(1.3 * PIXEL, 0.0012) * (0.8 + 0.7 * colour.a);
    float shown = colour.a * smoothstep(0.35, 0.95, DARKNESS + 0.2 * direction.z - 0.1) * smoothstep(0.0, 0.2, direction.z);
    if (kind == MOON) {
        direction = normalize(to_sun.xyz * vec3(1.0, 1.0, 0.42));
        size = 0.11;
        shown = smoothstep(0.6, 0.9, DARKNESS);
    } else if (kind == SUN) {
        direction = normalize(TO_GLOW + vec3(0.0, 0.0, 0.035 - 0.8 * max(DARKNESS - 0.5, 0.0)));
        size = 0.16;
        shown = 1.0 - smoothstep(0.55, 0.7, DARKNESS);
    }
    tone = vec4(colour.rgb, shown * (1.0 - OVERCAST) * sky_transmitted(direction));
    vec3 right = normalize(vec3(direction.y, -direction.x, 0.0));
    gl_Position = (to_clip * vec4(direction + size * (right * corner.x + cross(right, direction) * corner.y), 0.0)).xyww;
    gl_Position.z *= 0.999996;
}
#else
out vec4 pixel;
void main() {
    float radius = length(corner), halo = max(1.0 - radius, 0.0), disc = 1.0 - smoothstep(0.17, 0.19, radius);
    if (kind == STAR) pixel = vec4(tone.rgb, tone.a * min(1.6 * halo, 1.0));
    else {
        float seas = kind == MOON ? 0.2 * smoothstep(0.4, 0.7, noise(corner * 13.0 + 4.0)) : 0.0;
        pixel = vec4(tone.rgb * (1.0 - seas * disc), tone.a * max(disc, (kind == MOON ? 0.4 : 0.95) * halo * halo * halo));
    }
}
#endif
