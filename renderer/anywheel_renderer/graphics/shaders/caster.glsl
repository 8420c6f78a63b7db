// Depth alone, as the sun sees it.
#include "light.glsl"

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    gl_Position = to_clip * vec4(placed(position), 1.0);
}
#else
void main() {}
#endif
