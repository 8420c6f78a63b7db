// A lit LED's lens, or the halo around it.
uniform vec2 screen;  // in the HUD's points
between vec2 at;
flat between vec4 tone;
flat between float is_lens;

#ifdef VERTEX
in vec4 spot;  // centre, radius, and 1 for a lens or 0 for a halo
in vec4 colour;
void main() {
    at = vec2((0x16 >> gl_VertexID) & 1, (0x34 >> gl_VertexID) & 1) * 2.0 - 1.0;
    tone = colour;
    is_lens = spot.w;
    vec2 point = (spot.xy + at * spot.z) / screen * 2.0 - 1.0;
    gl_Position = vec4(point.x, -point.y, 0.0, 1.0);
}
#else
out vec4 pixel;
void main() {
    float reach = length(at), inside = max(1.0 - reach, 0.0);
    float core = max(1.0 - reach * reach * 1.35, 0.0);
    vec3 lens = mix(tone.rgb, vec3(1.0, 0.96, 0.86), core * core * 0.85 * tone.a);
    vec4 lit = vec4(lens, smoothstep(0.0, 0.1, inside));
    pixel = mix(vec4(tone.rgb, inside * inside * 0.95), lit, is_lens) * vec4(1.0, 1.0, 1.0, tone.a);
}
#endif
