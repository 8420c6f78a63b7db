// Raindrops, which fall through a box that repeats all round the eye.
// position: a drop's place in the box, from 0 to 1. params: the corner of its streak, and a random number.
#include "light.glsl"
between vec4 tone;

#ifdef VERTEX
#include "inputs.glsl"
const vec3 BOX = vec3(16.0, 16.0, 8.0);
const vec3 FALL = vec3(1.2, 0.6, -9.0);
const float EXPOSURE = 0.055, CABIN = 2.3;

void main() {
    vec3 from_eye = (fract(position + (FALL * eye.w - eye.xyz) / BOX) - 0.5) * BOX, drop = eye.xyz + from_eye;
    vec3 path = FALL - 0.35 * EYE_SPEED;
    float far = length(from_eye);
    float width = max(0.004, 0.9 * PIXEL * far);
    vec3 across = normalize(cross(path, from_eye)) * width;
    vec3 lit = 0.5 * HORIZON + 0.7 * light_at(drop, vec3(0, 0, 1), 0.0);
    float opacity = smoothstep(CABIN, CABIN + 1.0, far) * (1.0 - smoothstep(5.0, 8.0, far))
        * step(params.z, RAIN) * step(in_tunnel(drop).a, 0.0);
    opacity *= min(0.012 / width, 1.0);  // in a small picture it is drawn wider than it is
    tone = vec4(min(lit, 1.0), opacity * (0.18 + 0.3 * params.z) * (1.0 - params.y));
    vec3 at = drop + across * params.x - path * (EXPOSURE * params.y);
    gl_Position = opacity > 0.0 ? to_clip * vec4(at, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
out vec4 pixel;
void main() { pixel = tone; }
#endif
