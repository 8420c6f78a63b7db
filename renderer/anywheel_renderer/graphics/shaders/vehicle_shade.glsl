// The soft darkness on the ground under each of many vehicles.
#include "light.glsl"
between vec2 at;
flat between vec3 core;  // the half sizes of the darkest part, and its opacity

const float BLUR_M = 0.7;

#ifdef VERTEX
#include "vehicle_inputs.glsl"
in vec2 square_corner;
in vec3 shade;  // half the length, half the width, and how far above the wheels' foot it lies

void main() {
    core = vec3(shade.xy - vec2(0.55, 0.4), 0.72 * clearness(place.xyz));
    at = square_corner * (core.xy + BLUR_M);
    gl_Position = to_clip * vec4(place.xyz + turned(vec3(at, 0.0)) + vec3(0.0, 0.0, shade.z), 1.0);
}
#else
out vec4 pixel;
void main() {
    float outside_m = length(max(abs(at) - core.xy, 0.0));
    pixel = vec4(0.02, 0.03, 0.05, core.z * (1.0 - smoothstep(0.05, BLUR_M, outside_m)));
}
#endif
