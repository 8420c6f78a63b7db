// A dome about the eye, at the far plane. With CLOUDS, the clouds that hang in it.
#include "light.glsl"
between vec3 tone;

#ifdef WEATHER
// The sky with the layer of cloud that rain falls from.
vec3 clouded(vec3 direction) {
    vec2 spot = direction.xy / (max(direction.z, 0.0) + 0.22) * 1.3 + eye.w * 0.012;
    float billows = noise(spot) + 0.5 * noise(spot * 2.3) - 0.8;
#ifdef RICH
    billows += 0.25 * noise(spot * 5.1) + 0.12 * noise(spot * 11.0) - 0.18;
#endif
    return sky(direction) * (1.0 + 0.36 * OVERCAST * billows * sky_transmitted(direction));
}
#else
vec3 clouded(vec3 direction) { return sky(direction); }
#endif

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    vec3 direction = normalize(position);
#ifdef CLOUDS
    float bright = smoothstep(-0.9, 0.5, 0.6 * dot(normal, to_sun.xyz) + 0.6 * normal.z);
    vec3 cloud = mix(vec3(0.80, 0.85, 0.94), vec3(1.0, 0.99, 0.96), bright);
    float solid = min(0.45 + direction.z * 2.2, 0.95);
#ifdef WEATHER
    // Once the sun is low, it lights them from the side and from below.
    float rosy = smoothstep(-0.7, 0.9, 0.7 * dot(normal, TO_GLOW) - 0.6 * normal.z);
    vec3 evening = mix(mix(ZENITH, HORIZON, 0.62), mix(horizon(direction), GLARE, 0.5) * 1.15, rosy);
    cloud = mix(cloud, evening, min(2.0 * DARKNESS, 1.0));
    solid *= (1.0 - OVERCAST) * sky_transmitted(direction);
#endif
    tone = mix(clouded(direction), cloud, solid);
    gl_Position = to_clip * vec4(eye.xyz + position, 1.0);
#else
#ifdef RICH
    tone = direction;
#else
    tone = clouded(direction);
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
#ifdef WEATHER
    float disc = 0.0;  // it is drawn with the stars
#else
    float disc = smoothstep(0.9990, 0.9996, dot(direction, to_sun.xyz));
#endif
    pixel = vec4(clouded(direction) + disc + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
#else
    pixel = vec4(tone, 1.0);
#endif
}
#endif
