// Roads and pavements. Markings are computed, not laid on top, so they neither flicker nor alias.
// params: metres left of the centre line, metres along it, and the edge lines' offset.
// Alpha is a `world.paving.paint.Marking` or a `lane_marking`, plus a `Lighting`. With lanes, the third
// of the params is their width, which is negative where there are no edge lines.
// What has `Lighting.LAMPS` is drawn apart, with INSIDE. Software GL works out every branch at every pixel,
// so the rest is split too: UNPAINTED has no markings, and NO_LANES has nothing for `lane_paint`.
// EVEN has one shade all over each triangle.
#include "light.glsl"
#include "large_face.glsl"
between vec4 across_along_shade;
#ifndef WEATHER
between vec4 air;
#endif
flat between vec3 albedo;
flat between vec3 lit;
flat between vec4 unlit;    // the light in shade; 1 where the baked shade does not hold
between float edge;
flat between vec4 lanes;    // width, how many lie right (negative) and left of the centre line, the zebra's end
flat between vec4 pattern;  // the centre line's duty, zebra, slabs, a middle lane
#if defined(WEATHER) || defined(INSIDE)
between vec3 point;
flat between vec3 facing;
#endif
#ifdef RICH
between vec3 in_shadow_map;
#endif

#ifdef VERTEX
#include "inputs.glsl"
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
#ifdef WEATHER
    corner_haze(position);
#else
    air = haze(position);
#endif
    albedo = colour.rgb;
    lit = light(normal, 1.0);
    unlit = vec4(sqrt(SKYLIGHT) * vec3(1.24, 1.17, 1.10), lighting != 0);
#ifdef WEATHER
    unlit.rgb = mix(unlit.rgb, light(normal, 0.0), max(min(2.0 * DARKNESS, 1.0), OVERCAST));
#endif
#ifdef EVEN
    lit = mix(unlit.rgb, lit, max(textureLod(baked_shade, across_along_shade.zw, 0.0).r, unlit.a));
#endif
#if defined(WEATHER) || defined(INSIDE)
    point = position;
    facing = normal;
#endif
#ifdef RICH
    in_shadow_map = shadow_point(position, normal);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;
const vec3 PAINT = vec3(0.93, 0.92, 0.87);

float line(float x, float blur) { return clamp(0.075 + 0.5 * blur - abs(x), 0.0, min(blur, 0.15)) / blur; }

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

#ifdef WEATHER
// Water darkens a road, and mirrors the sky more the flatter it is seen and the deeper it lies.
vec3 in_weather(vec3 surface, vec3 day, float pool) {
    vec3 lamps = street_light(pool) + headlight(point, facing, BEAMS) * (1.0 + 0.7 * RAIN), sheen = vec3(0.0);
    if (RAIN > 0.0) {
        float wet = RAIN * max(facing.z, 0.0), puddle = smoothstep(0.3, 0.8, noise(point.xy * 0.3));
        float grazing = 1.0 - abs(optical_path.z) / length(optical_path);
        grazing *= grazing;
        grazing *= grazing;
        surface *= 1.0 - wet * (0.3 + 0.08 * puddle);
        sheen = air_light * (wet * (0.02 + grazing * grazing * (0.3 + 0.25 * puddle)));
    }
    return lamplit(surface * day, surface * surface * lamps + sheen);
}
#endif

void main() {
    vec2 metres = across_along_shade.xy, blur = fwidth(metres) + 1e-3;
    vec3 surface = albedo;
#ifndef UNPAINTED
    float paint = line(abs(metres.x - 0.5 * (lanes.y + lanes.z) * lanes.x) - edge, blur.x)
        + line(metres.x, blur.x) * stripes(metres.y * 0.125, pattern.x, blur.y * 0.125)
        + pattern.y * step(metres.x, lanes.w) * stripes(metres.x + 0.25, 0.5, blur.x);
#ifndef NO_LANES
    if (lanes.x > 0.0) paint += lane_paint(metres, blur);
#endif
    surface = mix(albedo, PAINT, paint);
#endif
    vec2 baked = baked_at(across_along_shade.zw);
    float sun = max(baked.r, unlit.a);
#ifdef RICH
    sun = sunshine(in_shadow_map, sun);
    vec2 spot = across_along_shade.zw / to_sun.w;
    float near = 1.0 - smoothstep(0.02, 0.25, length(fwidth(spot)));
    float joints = max(stripes(metres.x, 0.03, blur.x), stripes(metres.y, 0.03, blur.y));
    float worn = step(0.01, pattern.x) * cos(metres.x * 3.4);
    surface *= 0.96 + 0.07 * noise(spot * 0.22) + 0.07 * near * (noise(spot * 11.0) - 0.5)
        - 0.2 * pattern.z * joints + 0.022 * worn;
#endif
#if defined(INSIDE)
    pixel = vec4(seen(surface * light_at(point, facing, 0.0), point), 1.0);
#elif defined(WEATHER)
    pixel = vec4(in_weather(surface, mix(unlit.rgb, lit, sun), baked.g), 1.0);
#elif defined(EVEN)
    pixel = vec4(surface * lit * air.a + air.rgb, 1.0);
#else
    pixel = vec4(surface * mix(unlit.rgb, lit, sun) * air.a + air.rgb, 1.0);
#endif
}
#endif
