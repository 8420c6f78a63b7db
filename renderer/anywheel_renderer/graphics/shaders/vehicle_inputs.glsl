// One of many vehicles, as `scenes/drive/vehicles/instances.py` lays it out.
in vec4 place;    // w: how far its wheels have turned
in vec4 cosines;  // of yaw, pitch, roll and steering
in vec4 sines;
in vec4 lamps;    // engine running; braking; left and right indicator lit

vec2 spin(vec2 v, float cosine, float sine) { return vec2(v.x * cosine - v.y * sine, v.x * sine + v.y * cosine); }

vec3 turned(vec3 v) {
    v.yz = spin(v.yz, cosines.z, sines.z);
    v.zx = spin(v.zx, cosines.y, sines.y);
    v.xy = spin(v.xy, cosines.x, sines.x);
    return v;
}
