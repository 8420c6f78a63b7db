// Squares that face the eye. params.xy is a corner in metres, and params.z the shape: 0 is a spark, whose
// normal is its velocity; 1 a soft puff; 2 a flake, whose normal has the cosine and sine of its turn, and its width.
#include "light.glsl"
between vec4 tone;
between vec2 from_middle;

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    vec3 ray = position - eye.xyz, point = position;
    float far = length(ray);
    vec3 right = normalize(cross(ray, vec3(1e-3, 0, 1))), up = cross(right, ray / far);
    vec2 corner = params.xy;
    tone = colour;
    from_middle = vec2(0);
    if (params.z < 0.5) {  // a streak, which stays a pixel or two wide from afar
        vec2 streak = vec2(dot(normal, right), dot(normal, up)) + 1e-3;
        vec2 along = normalize(streak);
        corner *= max(1.0, far * 0.05) * vec2(1.0 + min(length(streak), 7.0), 0.6);
        corner = along * corner.x + vec2(-along.y, along.x) * corner.y;
    } else if (params.z < 1.5) {  // it fades near the eye, where it would hide the road and cost many pixels
        tone.rgb *= light_at(point, vec3(0, 0, 1), 0.6);
        tone.a *= smoothstep(2.5, 5.5, far);
        from_middle = sign(corner);
        corner *= step(2.5, far);
        point -= ray / far * abs(corner.x) * 0.8;  // so that the ground does not cut it with an edge
    } else {
        tone.rgb *= 0.85 + 0.15 * normal.z;
        corner.y *= 0.15 + 0.6 * abs(normal.z);
        corner = (normal.xy * corner.x + vec2(-normal.y, normal.x) * corner.y) * step(1.5, far);
    }
    tone.rgb = seen(tone.rgb, point);
    gl_Position = to_clip * vec4(point + right * corner.x + up * corner.y, 1.0);
}
#else
out vec4 pixel;
void main() {
    float inside = max(1.0 - dot(from_middle, from_middle), 0.0);
    pixel = vec4(tone.rgb, tone.a * inside * inside);
}
#endif
