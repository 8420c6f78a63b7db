// The light that every surface shares. Colours are sRGB throughout: light is summed in linear
// units and encoded once, so multiplying it with an sRGB colour gives the right product.
layout(std140) uniform View {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 eye;     // w: seconds, for ripples
    vec4 to_sun;  // w: 1 / the side of the baked shade in metres
    vec4 shadow;  // x: a texel in metres; y: a texel in texture units
};

uniform sampler2D baked_shade;

vec2 shade_point(vec3 point) { return point.xy * to_sun.w + 0.5; }

// The ground's share of the sun, and of the street lamps.
#ifdef NEAR
uniform sampler2D near_shade;  // as near_shade.py lays it out

vec2 baked_at(vec2 at) {
    vec2 texels = at * textureSize(baked_shade, 0) - 0.5, between_texels = fract(texels);
    vec4 four = texture(near_shade, texels / 256.0);
    vec2 two = mix(four.xy, four.zw, between_texels.y);
    return vec2(mix(two.x, two.y, between_texels.x), 0.0);
}
#else
vec2 baked_at(vec2 at) { return texture(baked_shade, at).rg; }
#endif

// WEATHER is defined unless it is a clear day, and TUNNELS in a world that has any. To be right in all of
// them, a surface is `seen(albedo * light_at(point, normal, sun), point)` and a lamp `seen(colour, point)`.
#if defined(WEATHER) || defined(TUNNELS)
#define LAMPLIT
#include "weather.glsl"
#else
const vec3 SUNLIGHT = vec3(1.10, 0.95, 0.70);
const vec3 SKYLIGHT = vec3(0.28, 0.35, 0.49);
const vec3 BOUNCE = vec3(0.36, 0.33, 0.28);
const vec3 ZENITH = vec3(0.20, 0.47, 0.85);
const vec3 HORIZON = vec3(0.75, 0.86, 0.95);
const vec3 GLARE = vec3(1.00, 0.94, 0.82);
#endif

// Linear. `sun` is how much of the sun the surface sees.
vec3 sun_and_sky(vec3 normal, float sun) {
    vec3 sum = mix(BOUNCE, SKYLIGHT, 0.62 + 0.38 * normal.z) * (1.0 + 0.14 * normal.x);
#ifdef WEATHER
    sum += AFTERGLOW * max(0.15 + 0.85 * dot(normal, TO_GLOW), 0.0);
#endif
    return sum + SUNLIGHT * (sun * max(dot(normal, to_sun.xyz), 0.0));
}

// In the open, away from any lamp.
vec3 light(vec3 normal, float sun) { return sqrt(sun_and_sky(normal, sun)); }

// With street lamps, headlamps and tunnels.
vec3 light_at(vec3 point, vec3 normal, float sun) {
    vec3 sum = sun_and_sky(normal, sun);
#ifdef WEATHER
    sum += lamplight(point, normal, BEAMS);
#endif
#ifdef TUNNELS
    vec4 tunnel = in_tunnel(point);
    if (tunnel.a > 0.0) sum = mix(sum, tunnel.rgb + headlight(point, normal, BEAMS), tunnel.a);
#endif
    return sqrt(sum);
}

// 1 where drivers have their lamps on: after sunset, in rain or fog, and in a tunnel. 0 on a clear day.
float gloom(vec3 point) {
#ifdef LAMPLIT
    return max(max(LAMPS_ON, OVERCAST), in_tunnel(point).a);
#else
    return 0.0;
#endif
}

// How much of a clear day's sky a surface has to mirror, from 0 to 1. It multiplies a fixed sheen or fill.
float daylight(vec3 point) {
#ifdef LAMPLIT
    return mix(DAYLIGHT, 0.2, in_tunnel(point).a);
#else
    return 1.0;
#endif
}

#ifdef WEATHER
vec3 horizon(vec3 direction) {
    float toward = 0.5 + 0.5 * dot(direction, TO_GLOW);
    toward *= toward;
    return mix(HORIZON, GLARE, toward * toward);
}

// Fog lies in a layer, so the sky shows through it overhead before it does at the horizon.
float sky_transmitted(vec3 direction) { return exp2(-EXTINCTION * 45.0 / max(direction.z - 0.02, 1e-3)); }

vec3 sky(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0);
    low *= low;
    vec3 edge = horizon(direction), middle = mix(ZENITH, HORIZON, 0.8 * low);
    return mix(edge, mix(middle, edge, low * low * low), sky_transmitted(direction));
}

// The linear light that the air toward a point would give, if nothing showed through it.
vec3 airlight(vec3 point) {
    vec3 air = horizon(normalize(point - eye.xyz));
    return air * air;
}

vec3 seen(vec3 colour, vec3 point) {
    vec3 air = airlight(point) * (1.0 - TUNNEL_AIR * in_tunnel(point).a);
    return sqrt(mix(air, colour * colour, transmitted(EXTINCTION * distance(point, eye.xyz))));
}

// How well something see-through shows at a point: it multiplies the opacity.
float clearness(vec3 point) { return 1.0 - sqrt(1.0 - transmitted(EXTINCTION * distance(point, eye.xyz))); }

vec4 haze(vec3 point) { return vec4(seen(vec3(0.0), point), clearness(point)); }
#else
vec3 horizon(vec3 direction) {
    float toward = max(dot(direction, to_sun.xyz), 0.0);
    return mix(HORIZON, GLARE, toward * toward);
}

vec3 sky(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0);
    float toward = max(dot(direction, to_sun.xyz), 0.0);
    float halo = toward * toward * toward * toward;
    vec3 blue = mix(mix(ZENITH, vec3(0.52, 0.78, 0.99), halo * 0.8), horizon(direction), low * low * low * low);
    halo *= halo;
    return mix(blue, GLARE, 0.6 * halo * halo * halo * halo);
}

// The air between the eye and a point: the light it adds, and the share that it lets through.
vec4 haze(vec3 point) {
    vec3 ray = point - eye.xyz;
    float far = length(ray) + 1e-4;
    float clear = 1.0 / (1.0 + far * (0.00022 + far * 0.00000015));
    return vec4(horizon(ray / far) * vec3(0.90, 0.95, 1.0) * (1.0 - clear), clear);
}

vec3 seen(vec3 colour, vec3 point) {
    vec4 air = haze(point);
    return colour * air.a + air.rgb;
}

float clearness(vec3 point) { return 1.0; }
#endif

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * 0.1379);
    p += dot(p, p.yzx + 27.61);
    return fract((p.x + p.y) * p.z);
}

float noise(vec2 point) {
    vec2 cell = floor(point), t = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), t.x), t.y);
}

// The share of a pixel, `blur` wide at x, that lies in the first `duty` of each unit interval.
float stripes(float x, float duty, float blur) {
    vec2 ends = x + vec2(0.5, -0.5) * blur;
    vec2 area = floor(ends) * duty + min(fract(ends), duty);
    return (area.x - area.y) / blur;
}

#ifdef RICH
uniform sampler2DShadow shadow_map;

// Lifted along the normal, so that a surface does not shadow itself.
vec3 shadow_point(vec3 point, vec3 normal) {
    return (to_shadow * vec4(point + normal * (2.2 * shadow.x), 1.0)).xyz * 0.5 + 0.5;
}

// How much of the sun a point sees. Toward the shadow map's edge it fades to `beyond`.
float sunshine(vec3 point, float beyond) {
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) - 0.5;
        sum += texture(shadow_map, vec3(point.xy + corner * 1.2 * shadow.y, point.z));
    }
    vec2 edge = abs(point.xy - 0.5);
    return mix(sum * 0.25, beyond, smoothstep(0.40, 0.49, max(edge.x, edge.y)));
}
#endif
