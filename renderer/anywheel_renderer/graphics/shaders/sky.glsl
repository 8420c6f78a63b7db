// A dome about the eye, at the far plane. With CLOUDS, the clouds that hang in it.
#include "light.glsl"
between vec3 tone;

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    vec3 direction = normalize(position);
#ifdef CLOUDS
    float bright = smoothstep(-0.9, 0.5, 0.6 * dot(normal, to_sun.xyz) + 0.6 * normal.z);
    tone = mix(sky(direction), mix(vec3(0.80, 0.85, 0.94), vec3(1.0, 0.99, 0.96), bright), min(0.45 + direction.z * 2.2, 0.95));
    gl_Position = to_clip * vec4(eye.xyz + position, 1.0);
#else
#ifdef RICH
    tone = direction;
#else
    tone = sky(direction);
#endif
    gl_Position = (to_clip * vec4(direction, 0.0)).xyww;
    gl_Position.z *= 0.999997;
#endif
}
#else
out vec4 pixel;
void main() {
#if defined(RICH) && !defined(CLOUDS)
    vec3 direction = normalize(tone);
    float disc = smoothstep(0.9990, 0.9996, dot(direction, to_sun.xyz));
    pixel = vec4(sky(direction) + disc + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
#else
    pixel = vec4(tone, 1.0);
#endif
}
#endif
