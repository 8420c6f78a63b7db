// A rectangle on the leaning labyrinth: the painted board or, with BALL, the ball and its shadow.
uniform vec4 to_screen;  // the board's middle in clip space, and clip units to a metre
uniform vec2 lean;  // how much further from the eye the board is for each metre right and forward
uniform vec4 area;  // middle and half size, in metres
between vec2 corner;

#ifdef VERTEX
in vec2 square_corner;
void main() {
    corner = square_corner;
    vec2 place = area.xy + corner * area.zw;
    float depth = 1.0 + dot(place, lean);
    gl_Position = vec4(to_screen.xy * depth + place * to_screen.zw, 0.0, depth);
}
#elif defined(BALL)
uniform mat3 to_ball;  // from the board's axes to those painted on the ball
uniform vec4 hole;  // its middle and radius, and how far down it the ball is, from 0 to 1
uniform vec2 radius_opacity;
out vec4 pixel;
const vec3 TO_LIGHT = vec3(-0.42, 0.56, 0.71);

float band(float height, float half_width) {
    return 1.0 - smoothstep(-0.7, 0.7, (abs(height) - half_width) / max(fwidth(height), 1e-4));
}

void main() {
    vec2 q = corner * area.zw / radius_opacity.x;
    float r = length(q), cover = clamp((1.0 - r) / max(fwidth(r), 1e-4) + 0.5, 0.0, 1.0);
    vec3 normal = normalize(vec3(q, sqrt(max(1.0 - r * r, 0.0))));
    vec3 painted = to_ball * normal;
    vec3 colour = mix(vec3(0.08, 0.36, 0.86), vec3(1.0, 0.98, 0.93), band(painted.x, 0.2));
    colour = mix(vec3(1.0, 0.75, 0.24), colour, band(painted.x, 0.88));
    colour = mix(colour, vec3(1.0, 0.3, 0.25), band(painted.x, 0.2) * band(painted.y, 0.3));
    colour *= 0.42 + 0.72 * max(dot(normal, TO_LIGHT), 0.0);
    colour += vec3(0.30, 0.22, 0.12) * pow(max(1.0 - normal.z, 0.0), 2.0);  // the board, mirrored in the glaze
    colour += 0.9 * pow(max(dot(normal, normalize(TO_LIGHT + vec3(0.0, 0.0, 1.0))), 0.0), 70.0);
    colour *= 1.0 - 0.92 * hole.w;

    float past_rim = length(area.xy + corner * area.zw - hole.xy) - hole.z;
    cover *= 1.0 - smoothstep(0.1, 0.25, hole.w) * smoothstep(-0.002, 0.002, past_rim);
    float shadow = 0.55 * (1.0 - smoothstep(0.55, 1.3, length(q + TO_LIGHT.xy * 0.65))) * max(1.0 - 4.0 * hole.w, 0.0);
    float alpha = mix(shadow, 1.0, cover);
    pixel = vec4(mix(vec3(0.12, 0.06, 0.03), colour, cover / max(alpha, 1e-4)), alpha * radius_opacity.y);
}
#else
uniform sampler2D picture;
out vec4 pixel;
void main() { pixel = texture(picture, corner * 0.5 + 0.5); }
#endif
