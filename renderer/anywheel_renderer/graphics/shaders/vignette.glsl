// Darkens a headset's view: all of it for a fade, or its edges for a vignette.
uniform vec4 tangents;  // left, right, bottom, top
uniform vec2 fade_vignette;
between vec2 tangent;

#ifdef VERTEX
in vec2 square_corner;
void main() {
    tangent = mix(tangents.xz, tangents.yw, square_corner * 0.5 + 0.5);
    gl_Position = vec4(square_corner, 0.0, 1.0);
}
#else
out vec4 pixel;
void main() {
    float open = mix(1.3, 0.45, fade_vignette.y);
    float edge = smoothstep(open, open + 0.35, length(tangent)) * min(fade_vignette.y * 4.0, 1.0);
    pixel = vec4(0.0, 0.0, 0.0, max(edge, fade_vignette.x));
}
#endif
