// The glow round the four lamps of each of many vehicles.
#include "light.glsl"
between vec2 at;
flat between vec4 tone;

#ifdef VERTEX
#include "vehicle_inputs.glsl"
in vec4 corner;  // xy: of the square; z: 1 at the front and -1 at the rear; w: 1 on the left and -1 on the right
in vec3 head_lamp;
in vec3 tail_lamp;

void main() {
    bool front = corner.z > 0.0;
    vec3 lamp = place.xyz + turned((front ? head_lamp : tail_lamp) * vec3(1.0, corner.w, 1.0));
    float far = distance(eye.xyz, lamp), dark = gloom(lamp);
    vec3 toward = (eye.xyz - lamp) / far;
    float ahead = smoothstep(0.0, 0.8, dot(toward, turned(vec3(corner.z, 0.0, 0.0))));

    tone = front ? vec4(1.0, 0.96, 0.84, lamps.x * dark)
                 : vec4(1.0, 0.13, 0.08, max(0.55 * lamps.x * dark, lamps.y * (0.45 + 0.55 * dark)));
    if ((corner.w > 0.0 ? lamps.z : lamps.w) > 0.0) {
        tone = vec4(mix(vec3(1.0, 0.62, 0.08), tone.rgb, front ? 0.6 * dark : 0.0), 0.6 + 0.4 * dark);
    }
    // A lamp carries further through fog than the car does, and from afar is a few pixels wide at least.
    float radius = (0.16 + 0.42 * tone.a * dark + far * (0.002 + 0.003 * dark)) * float(tone.a * ahead > 0.0);
    tone.a *= ahead * sqrt(clearness(lamp)) * max(dark, smoothstep(15.0, 40.0, far));
    at = corner.xy;
    vec3 across = normalize(vec3(-toward.y, toward.x, 1e-6));
    vec3 point = lamp + toward * min(0.6, 0.3 * far) + (across * at.x + cross(toward, across) * at.y) * radius;
    gl_Position = to_clip * vec4(point, 1.0);
}
#else
out vec4 pixel;
void main() {
    float inside = max(1.0 - length(at), 0.0), bright = inside * inside;
    pixel = vec4(tone.rgb + 0.35 * bright * bright, min(tone.a * (0.35 * bright + 1.1 * bright * bright), 1.0));
}
#endif
