// The lit lamps of traffic lights, each with its halo. Far ones are drawn larger, so that they can be read.
#include "light.glsl"
between vec2 spot;  // in radii of the lens
flat between vec4 tone;
flat between vec2 halo_figure;

const float HALO = 4.0;  // its radius

#ifdef VERTEX
in vec2 square_corner;
in vec4 place;  // w: the way that it faces
in vec3 colour;
in vec2 lens;   // its radius; 0 for a disc, 1 for a standing figure and 2 for a walking one

void main() {
    vec2 way = vec2(cos(place.w), sin(place.w));
    float far = distance(eye.xyz, place.xyz), radius = max(lens.x, far * (lens.y > 0.0 ? 0.002 : 0.0042));
    // A hood hides it from the side, where it is meant for other drivers.
    float shown = smoothstep(0.15, 0.5, dot(way, normalize(eye.xy - place.xy)));
#ifdef WEATHER
    shown *= min(2.5 * sqrt(transmitted(EXTINCTION * far)), 1.0);
#endif
    tone = vec4(colour, shown);
    halo_figure = vec2((0.22 + 0.5 * gloom(place.xyz)) * (lens.y > 0.0 ? 0.4 : 1.0), far < 25.0 ? lens.y : 0.0);
    spot = square_corner * HALO;
    vec3 point = place.xyz + vec3(way * 0.001 * far + vec2(-way.y, way.x) * spot.x * radius, spot.y * radius);
    gl_Position = shown > 0.0 ? to_clip * vec4(point, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
out vec4 pixel;

float from_stroke(vec2 a, vec2 b) {
    vec2 p = vec2(abs(spot.x), spot.y) - a, along = b - a;
    return length(p - along * clamp(dot(p, along) / dot(along, along), 0.0, 1.0));
}

void main() {
    float radii = length(spot), outside = radii - 1.0, blur = fwidth(spot.y);
    if (halo_figure.y > 0.0) {
        float spread = halo_figure.y - 1.0;
        float legs = from_stroke(vec2(0.1, 0.25), vec2(0.13 + 0.32 * spread, -0.85));
        float arms = from_stroke(vec2(0.15, 0.38), vec2(0.3 + 0.3 * spread, -0.1));
        outside = min(min(legs, arms + 0.04) - 0.15, distance(spot, vec2(0.0, 0.75)) - 0.2);
    }
    float lit = clamp(0.5 - outside / blur, 0.0, 1.0), halo = max(1.0 - radii / HALO, 0.0);
    vec3 colour = mix(tone.rgb, vec3(1.0), 0.4 * lit * max(1.0 - radii * radii, 0.0));
    pixel = vec4(colour, tone.a * max(lit, 1.6 * halo_figure.x * halo * halo));
}
#endif
