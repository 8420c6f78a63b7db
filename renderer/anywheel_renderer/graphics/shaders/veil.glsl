// Darkens a headset's view: all of it for a fade, or its edges for a vignette.
uniform vec4 tangents;  // left, right, bottom, top
uniform vec2 fade_vignette;
between vec2 tangent;

#ifdef VERTEX
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    tangent = mix(tangents.xz, tangents.yw, corner);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
#else
out vec4 pixel;
void main() {
    float open = mix(1.3, 0.45, fade_vignette.y);
    float edge = smoothstep(open, open + 0.35, length(tangent)) * min(fade_vignette.y * 4.0, 1.0);
    pixel = vec4(0.0, 0.0, 0.0, max(edge, fade_vignette.x));
}
#endif
