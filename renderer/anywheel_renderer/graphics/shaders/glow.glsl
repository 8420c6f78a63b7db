// A lamp's halo, which faces the eye. With STREAK, its reflection, which lies on the wet road.
#include "light.glsl"
flat between vec4 tone;
noperspective between vec2 corner;
#ifdef STREAK
between vec2 spot;
#endif

#ifdef VERTEX
in vec2 square_corner;
in vec3 place;
in vec4 colour;  // alpha: its strength
in vec4 radius_ground_facing;

void main() {
    float radius = radius_ground_facing.x, ground = radius_ground_facing.y;
    vec2 facing = radius_ground_facing.zw;
    vec3 to_eye = eye.xyz - place;
    float far = length(to_eye);
    to_eye /= far;
    vec3 right = normalize(vec3(-to_eye.y, to_eye.x, 1e-4));
    // A lamp is far brighter than the screen, so it shows further into fog than what it lights.
    float strength = colour.a * min(2.5 * sqrt(transmitted(EXTINCTION * far)), 1.0);
    if (facing != vec2(0.0)) strength *= smoothstep(0.05, 0.85, dot(facing, to_eye.xy));
    corner = square_corner;
#ifdef STREAK
    // It runs from near the lamp's foot toward the eye, past the spot where a mirror would show the lamp.
    float height = place.z - ground, mirror = height / (height + max(eye.z - EYE_GROUND, 0.5));
    float way = square_corner.y > 0.0 ? 0.2 * mirror : mix(mirror, 1.0, 0.62);
    vec3 at = mix(vec3(place.xy, ground), vec3(eye.xy, EYE_GROUND), way);
    at += right * (square_corner.x * (1.0 - way) * (0.75 * radius + 0.009 * far));
    at.z += 0.05 + 0.002 * far * (1.0 - way);
    spot = at.xy;
    strength *= RAIN * (1.0 - smoothstep(50.0, 110.0, far)) * step(abs(ground - EYE_GROUND), 1.0 + 0.08 * far);
#else
    float mist = min(EXTINCTION * 25.0, 1.0);
    float size = radius * (1.0 + 1.8 * mist * smoothstep(3.0, 20.0, far)) + min(0.006 * far, 1.0) + PIXEL * far;
    vec3 at = place + to_eye * min(size, 0.4 * far) + size * (right * square_corner.x + cross(to_eye, right) * square_corner.y);
#endif
    tone = vec4(colour.rgb, strength);
    gl_Position = strength > 0.01 ? to_clip * vec4(at, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
out vec4 pixel;
void main() {
#ifdef STREAK
    float ripple = noise(spot * 5.0 + eye.w * 1.5);
    vec2 within = max(1.0 - corner * corner * vec2(1.0 + 1.5 * ripple, 1.0), 0.0);
    float shape = within.x * within.x * within.y * within.y;
    pixel = vec4(tone.rgb, tone.a * shape * (0.4 + 0.35 * ripple));
#else
    float squared = dot(corner, corner), within = max(1.0 - squared, 0.0), core = 1.0 / (1.0 + 55.0 * squared);
    pixel = vec4(mix(tone.rgb, vec3(1.0), core * core * 0.8), tone.a * within * within * min(0.16 + 1.3 * core, 1.0));
#endif
}
#endif
