// The soft darkness on the ground under each of many people. The inputs are those of person.glsl.
#include "light.glsl"
between vec2 corner;
flat between float opacity;

#ifdef VERTEX
in vec2 square_corner;
in vec4 place;
in vec4 build;

void main() {
    corner = square_corner;
    opacity = 0.42 * clearness(place.xyz);
    gl_Position = to_clip * vec4(place.xyz + vec3(square_corner * 0.55 * build.x, 0.025), 1.0);
}
#else
out vec4 pixel;
void main() { pixel = vec4(0.02, 0.03, 0.05, opacity * (1.0 - smoothstep(0.0, 1.0, dot(corner, corner)))); }
#endif
