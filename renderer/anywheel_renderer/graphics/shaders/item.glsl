// The item that a MOVING program draws, as `models.py` lays it out.
uniform mat4 item;  // the first three rows of its matrix; then its tint and its glow

#ifdef CAR
in float part;  // 0 is the body, 1 to 4 are the wheels, 5 is the tail lamps and 6 the reversing lamps
// Each wheel's centre and how far it has rolled; then their steering angles; then the two lamps' glows.
uniform vec4 joints[6];

bool is_wheel() { return part > 0.5 && part < 4.5; }

// A right wheel is a left one turned about, so it spins the other way round its own axis.
vec3 swung(vec3 v) {
    if (!is_wheel()) return v;
    int wheel = int(part - 0.5);
    float side = (wheel & 1) == 0 ? 1.0 : -1.0, spin = side * joints[wheel].w, steer = joints[4][wheel];
    v.zx = mat2(cos(spin), sin(spin), -sin(spin), cos(spin)) * v.zx;
    v.xy = side * mat2(cos(steer), sin(steer), -sin(steer), cos(steer)) * v.xy;
    return v;
}

vec3 jointed(vec3 p) { return is_wheel() ? joints[int(part - 0.5)].xyz + swung(p) : p; }
float item_glow() { return part < 4.5 ? item[3].w : part < 5.5 ? joints[5].x : joints[5].y; }
#else
vec3 swung(vec3 v) { return v; }
vec3 jointed(vec3 p) { return p; }
float item_glow() { return item[3].w; }
#endif

vec3 turned(vec3 v) { return normalize(swung(v) * mat3(item)); }
vec3 placed(vec3 p) { return (vec4(jointed(p), 1.0) * item).xyz; }
