// Paints the labyrinth once, into a texture: wood, walls, their shadows, holes and the route. Units are metres.
uniform vec2 extent;  // half the painted area
uniform vec2 half_size;  // to the middle of the rim
uniform vec3 sizes;  // half a wall's thickness, a hole's radius, a texel
uniform ivec4 counts;  // walls, holes, corners of the route, checkpoints
uniform vec4 walls[48];
uniform vec2 holes[24];
uniform vec2 route[24];
uniform vec2 checkpoints[8];
between vec2 place;

#ifdef VERTEX
in vec2 square_corner;
void main() {
    place = square_corner * extent;
    gl_Position = vec4(square_corner, 0.0, 1.0);
}
#else
out vec4 pixel;
const vec2 TO_LIGHT = vec2(-0.6, 0.8);
const vec3 TABLE = vec3(0.06, 0.09, 0.14);
const vec3 INK = vec3(0.24, 0.13, 0.07);
const vec3 BRASS = vec3(0.93, 0.72, 0.27);
const float FRAME = 0.115;
const float NEARER = 0.016;  // the tops of the walls, as a share of the distance to the eye

float hash(vec2 cell) {
    uvec2 n = uvec2(ivec2(cell) + 4096) * uvec2(1597334673u, 3812015801u);
    return float(((n.x ^ n.y) * 1597334673u) >> 8) / 16777216.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

// The grain runs along x: growth rings cut at a slant, and fine pores.
vec3 wood(vec2 p, vec3 light, vec3 dark) {
    float rings = fract(p.y * 13.0 + 5.0 * noise(p * vec2(0.8, 3.2)) + 0.3 * noise(p * vec2(5.0, 26.0)));
    float late = smoothstep(0.25, 0.88, rings) * (1.0 - smoothstep(0.88, 1.0, rings));
    return mix(light, dark, 0.42 * late + 0.33 * noise(p * vec2(9.0, 230.0)) + 0.3 * noise(p * vec2(1.2, 9.0)));
}

float inside(float gap) { return clamp(0.5 - gap / (1.3 * sizes.z), 0.0, 1.0); }

vec2 from_line(vec2 p, vec2 a, vec2 b) {
    return p - mix(a, b, clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0));
}

float outside_frame(vec2 p) {
    vec2 q = abs(p) - half_size - FRAME + 0.06;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - 0.06;
}

// The gap to the nearest wall, the direction away from it, and 1 if it runs along x.
vec4 nearest_wall(vec2 p) {
    vec2 away = vec2(9.0);
    float lying = 0.0;
    for (int i = 0; i < counts.x; i++) {
        vec2 each = from_line(p, walls[i].xy, walls[i].zw);
        if (dot(each, each) < dot(away, away)) {
            away = each;
            lying = float(abs(walls[i].y - walls[i].w) < 0.001);
        }
    }
    return vec4(length(away) - sizes.x, away / max(length(away), 1e-6), lying);
}

vec3 drill(vec3 colour, vec2 from_centre, vec3 bottom) {
    float r = length(from_centre), lit = -dot(from_centre, TO_LIGHT) / max(r, 1e-6);
    colour = mix(colour, colour * (0.86 + 0.26 * lit), inside(r - sizes.y - 0.007));
    vec3 bore = vec3(0.40, 0.25, 0.12) * (0.75 + 0.45 * lit);
    float deep = 1.0 - smoothstep(-0.012, 0.006, length(from_centre - TO_LIGHT * 0.013) - sizes.y);
    return mix(colour, mix(bore, bottom, deep), inside(r - sizes.y));
}

vec3 markings(vec3 colour, vec2 p) {
    if (counts.z == 0) {
        float r = length(p), rings = abs(mod(r + 0.125, 0.25) - 0.125), lines = min(abs(p.x), abs(p.y));
        return mix(colour, INK, 0.4 * inside(max(min(rings, lines) - 0.002, r - 0.753)));
    }
    float line = 9.0;
    for (int i = 1; i < counts.z; i++) {
        vec2 a = route[i - 1], b = route[i], along = normalize(b - a);
        line = min(line, length(from_line(p, a, b)) - 0.0028);
        vec2 q = p - (a + along * 0.165);
        q = vec2(dot(q, along), abs(dot(q, vec2(-along.y, along.x))));
        line = min(line, length(from_line(q, vec2(0.0), vec2(-0.02, 0.015))) - 0.0028);
    }
    colour = mix(colour, INK, 0.62 * inside(line));
    for (int i = 0; i < counts.w; i++) {
        vec2 q = p - checkpoints[i];
        float r = length(q), lit = dot(q, TO_LIGHT) / 0.06;
        colour = mix(colour, INK * 1.8, inside(r - 0.072));
        colour = mix(colour, BRASS * (r > 0.056 ? 0.95 + 0.16 * lit : 0.86 - 0.14 * lit), inside(r - 0.068));
    }
    vec2 q = p - route[counts.z - 1];
    float chequer = sin(q.x * 98.0) * sin(q.y * 98.0);
    vec3 flag = mix(vec3(0.97, 0.94, 0.86), vec3(0.12, 0.11, 0.13), smoothstep(-0.1, 0.1, chequer));
    colour = mix(colour, flag, inside(max(abs(q.x), abs(q.y)) - 0.128));
    colour = mix(colour, vec3(0.36, 0.86, 0.51), inside(length(q) - sizes.y - 0.02));
    return drill(colour, q, vec3(0.04, 0.30, 0.16));
}

vec3 floor_colour(vec2 p, float wall_gap) {
    vec3 colour = markings(wood(p, vec3(0.97, 0.85, 0.63), vec3(0.83, 0.64, 0.40)), p);
    vec2 hole = vec2(9.0);
    for (int i = 0; i < counts.y; i++) {
        if (length(p - holes[i]) < length(hole)) hole = p - holes[i];
    }
    colour = drill(colour, hole, vec3(0.035, 0.025, 0.025));
    float shadow = 1.0 - smoothstep(-0.014, 0.022, nearest_wall(p + TO_LIGHT * 0.028).x);
    float nook = 1.0 - smoothstep(0.0, 0.05, wall_gap);
    return colour * mix(vec3(1.0), vec3(0.60, 0.53, 0.50), shadow) * (1.0 - 0.2 * nook * nook);
}

vec3 frame_colour(vec2 p) {
    vec2 q = abs(p) - half_size;
    vec3 colour = wood(q.y > q.x ? p * 1.5 + 3.0 : p.yx * 1.5 + 7.0, vec3(0.50, 0.29, 0.15), vec3(0.27, 0.14, 0.07));
    float lit = dot(normalize(sign(p) * max(q - FRAME + 0.06, 1e-5)), TO_LIGHT);
    colour *= 1.0 + (0.55 * lit - 0.1) * smoothstep(-0.022, 0.0, outside_frame(p));
    colour *= 1.0 - 0.45 * inside(abs(q.x - q.y) - 0.002);  // the mitres
    colour *= 1.0 - 0.5 * inside(max(q.x, q.y) - 0.042);
    vec2 screw = q - 0.074;
    vec3 head = BRASS * (0.85 + 16.0 * dot(screw * sign(p), TO_LIGHT));
    head *= 1.0 - 0.6 * inside(abs(screw.x + 0.5 * screw.y) - 0.0025);
    return mix(colour, head, inside(length(screw) - 0.017));
}

void main() {
    vec2 p = place, top = p * (1.0 - NEARER) - vec2(0.0, 0.008);
    vec4 foot = nearest_wall(p), crown = nearest_wall(top);
    vec3 colour = floor_colour(p, foot.x);

    vec3 side = vec3(0.40, 0.22, 0.11) * (1.0 + 0.35 * dot(crown.yz, TO_LIGHT));
    colour = mix(colour, side, inside(min(foot.x, nearest_wall((p + top) / 2.0).x)));
    vec2 beyond = abs(top) - half_size;
    colour = mix(colour, frame_colour(p), inside(-max(beyond.x, beyond.y)));

    vec3 beam = wood((crown.w > 0.5 ? top : top.yx) * 1.7 + 11.0, vec3(0.76, 0.49, 0.25), vec3(0.53, 0.29, 0.13));
    beam *= 1.0 + (0.42 * dot(crown.yz, TO_LIGHT) - 0.03) * smoothstep(-0.012, 0.0, crown.x);
    colour = mix(colour, beam, inside(crown.x));

    colour *= 1.0 + 0.045 * dot(p, TO_LIGHT) - 0.025 * dot(p, p);
    vec3 table = TABLE * mix(0.3, 1.0, smoothstep(-0.03, 0.06, outside_frame(p + TO_LIGHT * 0.025)));
    pixel = vec4(mix(table, colour, inside(outside_frame(p))), 1.0);
}
#endif
