// What light.glsl needs beyond a clear day: the colours of the hour, lamps, fog and tunnels.
// `graphics/atmosphere.py` fills it in. Amounts of light are linear here, and the sky's colours are sRGB.
#ifdef RICH
const int BEAMS = 6, WALL_BEAMS = 6;
#else
const int BEAMS = 3, WALL_BEAMS = 1;
#endif

layout(std140) uniform Weather {
    vec3 SUNLIGHT;   float DARKNESS;    // by night the moon stands in for the sun
    vec3 SKYLIGHT;   float RAIN;
    vec3 BOUNCE;     float OVERCAST;
    vec3 ZENITH;     float EXTINCTION;  // halvings of the light that gets through, per metre
    vec3 HORIZON;    float LAMPS_ON;
    vec3 GLARE;      float LAMP_HEIGHT; // of the street lamps nearest to the eye
    vec3 AFTERGLOW;  float DAYLIGHT;    // the sky's light, as a share of a clear day's in sRGB
    vec3 TO_GLOW;    float PIXEL;       // toward the sky's brightest part; a pixel's angle
    vec3 EYE_SPEED;  float EYE_GROUND;  // the velocity of the car nearest to the eye, and its height
    vec4 TUNNEL_MAP;                    // metres to its texture units: a factor, then an offset
    vec4 BEAM[2 * BEAMS];               // each pair of headlamps: its place and strength, then its direction
};

uniform sampler2D tunnel_map;

const vec3 HEADLIGHT = vec3(2.9, 2.85, 2.6);
const vec3 STREET_LIGHT = vec3(1.30, 0.86, 0.42);
const float TUNNEL_AIR = 0.93;  // how much darker fog is in a tunnel

// The share of light that gets through the air, by Koschmieder's law. The second factor
// makes up for the square root that stands in for sRGB's curve, so that the law holds on the screen.
float transmitted(float halvings) {
    float share = exp2(-halvings);
    return share * (0.889 + 0.111 * share);
}

// Dipped beams: wide and flat, dark just ahead of the bumper, and fading by about 70 m.
float beam(vec3 to, vec3 way, vec3 normal) {
    float ahead = max(dot(to, way), 0.0), squared = ahead * ahead;
    vec2 off = vec2(to.y * way.x - to.x * way.y, to.z - ahead * way.z);
    off /= vec2(1.1, 1.3) + vec2(0.52, 0.085) * ahead;
    float spot = max(1.0 - dot(off, off), 0.0);
    float facing = max(0.3 + 0.4 * normal.z - 0.45 * dot(normal, way), 0.0);
    return facing * spot * spot * squared / (6.0 + squared * (1.0 + 0.0014 * squared));
}

// The beams come in the order of how much of the view they light. Unused ones have no strength.
vec3 headlight(vec3 point, vec3 normal, int beams) {
    float sum = 0.0;
    for (int i = 0; i < beams; i++) {
        sum += BEAM[2 * i].w * beam(point - BEAM[2 * i].xyz, BEAM[2 * i + 1].xyz, normal);
    }
    return HEADLIGHT * (sum / (0.75 + 0.8 * sum));  // a grid of cars must not light the road white
}

// The street lamps' light on the ground, from the second channel of the baked shade.
vec3 street_light(float root) { return STREET_LIGHT * (root * root * LAMPS_ON); }

// Street lamps and headlamps on any surface.
vec3 lamplight(vec3 point, vec3 normal, int beams) {
    float below = clamp(0.12 * (LAMP_HEIGHT + 2.5 - point.z), 0.0, 1.0);
    float root = textureLod(baked_shade, shade_point(point + 2.5 * normal), 0.0).g;
    return street_light(root) * (below * (0.62 + 0.38 * normal.z)) + headlight(point, normal, beams);
}

// The light of a tunnel's own lamps, and how far a point is out of the daylight, from 0 to 1.
vec4 in_tunnel(vec3 point) {
#ifdef TUNNELS
    vec3 map = textureLod(tunnel_map, point.xy * TUNNEL_MAP.xy + TUNNEL_MAP.zw, 0.0).rgb;
    return vec4(vec3(0.030, 0.024, 0.017) + vec3(0.34, 0.22, 0.09) * map.b, map.r * step(point.z, map.g));
#else
    return vec4(0.0);
#endif
}
