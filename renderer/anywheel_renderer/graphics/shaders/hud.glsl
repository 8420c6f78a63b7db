// One quad of the HUD: a rounded box, a glyph, an arc or a line. With PICTURE, a round window on a picture.
uniform vec2 screen;
uniform sampler2D picture;
between vec2 from_centre;
between vec2 at;
flat between vec4 tone;
flat between vec4 size_shape;
flat between vec4 extra;

#ifdef VERTEX
in vec4 box;     // centre and half size, in pixels from the top left
in vec4 detail;  // a glyph's corners in the atlas; an arc's thickness and sweep; a picture's centre and axis
in vec4 colour;
in vec3 shape;   // 0 box, 1 glyph, 2 arc (for a picture, its upward stretch); corner radius; clockwise turn
void main() {
    vec2 corner = vec2((0x16 >> gl_VertexID) & 1, (0x34 >> gl_VertexID) & 1) * 2.0 - 1.0;
    from_centre = corner * (box.zw + (shape.x == 1.0 ? 0.0 : 1.0));
#ifdef PICTURE
    at = detail.xy + mat2(detail.z, detail.w, detail.w, -detail.z) * (from_centre * vec2(1.0, shape.x));
#else
    at = mix(detail.xy, detail.zw, corner * 0.5 + 0.5);
#endif
    tone = colour;
    size_shape = vec4(box.zw, shape.xy);
    extra = detail;
    float c = cos(shape.z), s = sin(shape.z);
    vec2 point = (box.xy + mat2(c, s, -s, c) * from_centre) / screen * 2.0 - 1.0;
    gl_Position = vec4(point.x, -point.y, 0.0, 1.0);
}
#else
out vec4 pixel;
void main() {
    vec2 outside = abs(from_centre) - size_shape.xy + size_shape.w;
    float edge = length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - size_shape.w;
#ifdef PICTURE
    pixel = tone * vec4(texture(picture, at).rgb, clamp(0.5 - edge, 0.0, 1.0));
#else
    if (size_shape.z == 2.0) {
        // An arc about "up", with round ends. extra: half its thickness, and the sine and cosine of half its sweep.
        vec2 p = vec2(abs(from_centre.x), -from_centre.y);
        float radius = size_shape.x - extra.x;
        edge = (extra.z * p.x > extra.y * p.y ? length(p - extra.yz * radius) : abs(length(p) - radius)) - extra.x;
    }
    float ink = texelFetch(picture, ivec2(at), 0).r;
    pixel = vec4(tone.rgb, tone.a * (size_shape.z == 1.0 ? ink : clamp(0.5 - edge, 0.0, 1.0)));
#endif
}
#endif
