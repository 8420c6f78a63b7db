// A mesh's vertex, and for INSTANCED programs the copy that it belongs to.
in vec3 position;
in vec3 normal;
in vec4 colour;
in vec3 params;

#ifdef INSTANCED
in vec3 place;
in vec4 turn;  // a quaternion, w first
in vec2 size_tint;

vec3 turned(vec3 v) { return v + 2.0 * cross(turn.yzw, cross(turn.yzw, v) + turn.x * v); }
vec3 placed(vec3 p) { return place + turned(p) * size_tint.x; }
#elif defined(MOVING)
#include "item.glsl"
#else
vec3 turned(vec3 v) { return v; }
vec3 placed(vec3 p) { return p; }
#endif
