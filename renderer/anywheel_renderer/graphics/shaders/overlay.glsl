// Unlit surfaces. LETTERS and PICTURE read a texture at params.xy; otherwise the colour is all there is.
#include "light.glsl"
between vec4 tone;
between vec2 at;

#ifdef VERTEX
#include "inputs.glsl"
void main() {
    tone = colour;
    at = params.xy;
    vec3 point = placed(position);
#ifndef PICTURE
    tone.a *= clearness(point);
#ifndef LETTERS
    tone.rgb *= daylight(point);
#endif
#endif
    gl_Position = to_clip * vec4(point, 1.0);
}
#else
uniform sampler2D picture;
out vec4 pixel;
void main() {
#if defined(LETTERS)
    pixel = vec4(tone.rgb, tone.a * texture(picture, at, -0.4).r);
#elif defined(PICTURE)
    pixel = tone * vec4(texture(picture, at).rgb, 1.0);
#else
    pixel = tone;
#endif
}
#endif
