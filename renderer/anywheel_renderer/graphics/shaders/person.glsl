// Many people from one mesh, each bent into their stride and dressed. With CASTER, only their depth.
// params: a `Bone`, a `Cloth` and an `Extra`, as `scenes/drive/street/figure.py` numbers them.
#include "light.glsl"
between vec3 tone;

#ifdef VERTEX
in vec3 position;
in vec3 normal;
in vec3 params;
in vec4 place;  // w: yaw
in vec4 gait;   // the angle of the stride; its length, 0 when standing; the height of a leap, from 0 to 1
in vec4 build;  // size; girth; the size of the head; the bits of `Extra`
in vec4 skin;
in vec4 hair;
in vec4 top;
in vec4 bottom;
in vec4 accent;

const int HEAD = 1, THIGH = 2, SHIN = 3, UPPER_ARM = 4, FOREARM = 5;
const int SKIRT = 2, UMBRELLA = 8, SHORT_SLEEVES = 16, SHORTS = 32;
const float HIP_M = 0.92, KNEE_M = 0.5, SHOULDER_M = 1.42, ELBOW_M = 1.15, NECK_M = 1.48, LEAP_M = 0.55;
const vec3 DARK = vec3(0.13, 0.12, 0.13);
const vec3 NIGHT_FILL = vec3(0.05, 0.055, 0.075);  // linear; it keeps them from being black on black

vec2 turn(vec2 v, float angle) { return v * cos(angle) + vec2(-v.y, v.x) * sin(angle); }

// About a joint at some height. What hangs below it swings forward.
void swing(inout vec3 point, inout vec3 facing, float joint_m, float angle) {
    point.xz = turn(point.xz - vec2(0.0, joint_m), angle) + vec2(0.0, joint_m);
    facing.xz = turn(facing.xz, angle);
}

vec3 dyed(int cloth, int extras) {
    vec3 body = cloth == 0 ? skin.rgb : cloth == 1 ? hair.rgb : cloth == 7 ? DARK : accent.rgb;
    int bared_by = cloth == 3 ? SHORT_SLEEVES : cloth == 6 ? SKIRT | SHORTS : 0;
    vec3 worn = (extras & bared_by) != 0 ? skin.rgb : cloth < 4 ? top.rgb : bottom.rgb;
    return cloth >= 2 && cloth <= 6 ? worn : body;
}

void main() {
    int bone = int(params.x), extra = int(params.z), extras = int(build.w);
#ifdef WEATHER
    extras &= RAIN > 0.2 ? ~(SHORT_SLEEVES | SHORTS) : ~UMBRELLA;
#else
    extras &= ~UMBRELLA;
#endif
    float side = sign(position.y), stride = gait.y, leap = gait.z;
    float forward = side * sin(gait.x), lifted = max(side * cos(gait.x + 0.45), 0.0);
    bool leg = bone == THIGH || bone == SHIN, arm = bone >= UPPER_ARM;
    float holding = float(arm && side < 0.0 && (extras & UMBRELLA) != 0);
    float knee = -stride * (0.1 + 0.85 * lifted * lifted) - 1.4 * leap;
    float hip = stride * (0.34 * forward + 0.1) + leap * (0.75 + 0.25 * side);
    float elbow = mix(0.15 + stride * (0.22 - 0.16 * forward) + 0.4 * leap, 1.5, holding);
    float shoulder = mix(-0.4 * stride * forward - 0.03, 0.2, holding);

    vec3 point = position, facing = normal;
    if (bone == HEAD) {
        point = (point - vec3(0.0, 0.0, NECK_M)) * build.z + vec3(0.0, 0.0, NECK_M);
        float glance = max(1.0 - stride, 0.0) * (1.0 - leap) * 0.6 * sin(0.9 * eye.w + 40.0 * build.y);
        point.xy = turn(point.xy, glance);
        facing.xy = turn(facing.xy, glance);
    } else {
        point.xy *= build.y;
    }
    swing(point, facing, leg ? KNEE_M : ELBOW_M, bone == SHIN ? knee : bone == FOREARM ? elbow : 0.0);
    swing(point, facing, leg ? HIP_M : SHOULDER_M, leg ? hip : arm ? shoulder : 0.0);
    vec2 pivot = vec2(0.2 * side * build.y, SHOULDER_M);
    point.yz = turn(point.yz - pivot, float(arm) * (1.0 - holding) * side * (0.06 + 2.1 * leap)) + pivot;
    point.z += LEAP_M * leap - 0.04 * stride * stride * forward * forward;
    if ((extras & extra) != extra) point = vec3(0.0);

    point = place.xyz + build.x * vec3(turn(point.xy, place.w), point.z);
    gl_Position = to_clip * vec4(point, 1.0);
#ifndef CASTER
    facing.xy = turn(facing.xy, place.w);
#ifdef RICH
    // The shadow map is too coarse for a person, so it is asked about the air just sunward of them.
    float sun = sunshine(shadow_point(point + 0.7 * to_sun.xyz, vec3(0.0)), 1.0);
#else
    float sun = textureLod(baked_shade, shade_point(place.xyz), 1.0).r;
#endif
    vec3 falling = light_at(point, facing, max(sun, 0.25));
    falling = sqrt(falling * falling + NIGHT_FILL * (1.0 - daylight(point)));
    tone = seen(min(dyed(int(params.y), extras) * falling, 1.0), point);
#endif
}
#elif defined(CASTER)
void main() {}
#else
out vec4 pixel;
void main() { pixel = vec4(tone, 1.0); }
#endif
