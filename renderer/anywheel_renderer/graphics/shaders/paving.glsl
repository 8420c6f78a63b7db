// Roads and pavements. Markings are computed, not laid on top, so they neither flicker nor alias.
// params: metres left of the centre line, metres along it, and the edge lines' offset.
// Alpha is a `world.paving.paint.Marking` or a `lane_marking`, plus a `Lighting`. With lanes, the third
// of the params is their width, which is negative where there are no edge lines.
#include "light.glsl"
between vec4 across_along_shade;
between vec4 air;
flat between vec3 albedo;
flat between vec3 lit;
flat between vec4 unlit;    // the light in shade; 1 where the baked shade does not hold
between float edge;
flat between vec4 lanes;    // width, how many lie right (negative) and left of the centre line, the zebra's end
flat between vec4 pattern;  // the centre line's duty, zebra, slabs, a middle lane
#ifdef RICH
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
const vec3 LAMPLIGHT = vec3(0.90, 0.85, 0.77);

void main() {
    int code = int(colour.a * 255.0 + 0.5) % 255, marking = code & 63, lighting = code >> 6;
    float duty = marking == 1 ? 0.375 : marking == 2 ? 1.0 : 0.0;
    edge = params.z > 0.0 ? params.z : -1e3;
    lanes = vec4(0.0, 0.0, 0.0, marking == 5 ? 0.0 : 1e3);
    bool middle = marking >= 16 && (marking & 7) == 7;
    if (marking >= 8) {
        lanes.xyz = vec3(abs(params.z), -(marking & 7), marking / 8 - 1);
        if (middle) lanes.yz = vec2(-lanes.z, lanes.z + 1.0);
        duty = lanes.z == 0.0 ? 0.0 : lanes.z - lanes.y > 2.0 ? 1.0 : 0.375;
        edge = params.z > 0.0 ? 0.5 * (lanes.z - lanes.y) * lanes.x - 0.1 : -1e3;
        if (marking == 17) lanes.x = 0.0;  // one lane each way has nothing for `lane_paint`
    }
    pattern = vec4(duty, marking == 3 || marking == 5, marking == 4, middle);
    across_along_shade = vec4(params.xy, shade_point(position));
    air = haze(position);
    albedo = colour.rgb;
    lit = lighting == 2 ? LAMPLIGHT * (0.9 + 0.1 * normal.z + 0.07 * normal.x) : light(normal, 1.0);
    unlit = vec4(lighting == 2 ? lit : sqrt(SKYLIGHT) * vec3(1.24, 1.17, 1.10), lighting != 0);
#ifdef RICH
    in_shadow_map = shadow_point(position, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;
const vec3 PAINT = vec3(0.93, 0.92, 0.87);

float line(float x, float blur) {
    return max(min(x + 0.5 * blur, 0.075) - max(x - 0.5 * blur, -0.075), 0.0) / blur;
}

// The lines between lanes that go the same way, and on a one-way road an arrow in each lane.
float lane_paint(vec2 metres, vec2 blur) {
    float lane = metres.x / lanes.x, divider = floor(lane + 0.5);
    float dashes = float(divider != 0.0 && divider > lanes.y && divider < lanes.z)
        * line(metres.x - divider * lanes.x, blur.x) * max(stripes(metres.y * 0.125, 0.375, blur.y * 0.125), pattern.w * float(divider == 1.0));
    float aside = abs(lane - clamp(floor(lane), lanes.y, -1.0) - 0.5) * lanes.x;
    float ahead = mod(metres.y + 24.0, 48.0) - 24.0;
    float width = ahead > 0.6 ? 0.5 * (2.2 - ahead) : 0.18;
    float arrow = clamp((0.5 * width - aside) / blur.x + 0.5, 0.0, min(max(width, 0.0) / blur.x, 1.0))
        * clamp((2.2 - abs(ahead)) / blur.y + 0.5, 0.0, min(4.4 / blur.y, 1.0));
    return dashes + float(lanes.z == 0.0) * arrow;
}

void main() {
    vec2 metres = across_along_shade.xy, blur = fwidth(metres) + 1e-3;
    float paint = line(abs(metres.x - 0.5 * (lanes.y + lanes.z) * lanes.x) - edge, blur.x)
        + line(metres.x, blur.x) * stripes(metres.y * 0.125, pattern.x, blur.y * 0.125)
        + pattern.y * step(metres.x, lanes.w) * stripes(metres.x + 0.25, 0.5, blur.x);
    if (lanes.x > 0.0) paint += lane_paint(metres, blur);
    vec3 surface = mix(albedo, PAINT, paint);
    float sun = max(texture(baked_shade, across_along_shade.zw).r, unlit.a);
#ifdef RICH
    sun = sunshine(in_shadow_map, sun);
    vec2 spot = across_along_shade.zw / to_sun.w;
    float near = 1.0 - smoothstep(0.02, 0.25, length(fwidth(spot)));
    float joints = max(stripes(metres.x, 0.03, blur.x), stripes(metres.y, 0.03, blur.y));
    float worn = step(0.01, pattern.x) * cos(metres.x * 3.4);
    surface *= 0.96 + 0.07 * noise(spot * 0.22) + 0.07 * near * (noise(spot * 11.0) - 0.5)
        - 0.2 * pattern.z * joints + 0.022 * worn;
#endif
    pixel = vec4(surface * mix(unlit.rgb, lit, sun) * air.a + air.rgb, 1.0);
}
#endif
