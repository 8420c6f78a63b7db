// Beams and fog change too much across a large face for its corners to tell. So in any weather such a face
// leaves the air to `lamplit`, at each pixel. On a clear day `corner_haze` is all there is.
#ifdef WEATHER
between vec3 optical_path;
between vec3 air_light;

#ifdef VERTEX
vec4 corner_haze(vec3 point) {
    optical_path = (point - eye.xyz) * EXTINCTION;
    air_light = airlight(point);
    return vec4(0.0, 0.0, 0.0, 1.0);
}
#else
// `daylit` is its colour by the sun and the sky, and `added` the linear light that lamps add to that.
vec3 lamplit(vec3 daylit, vec3 added) {
    return sqrt(mix(air_light, daylit * daylit + added, transmitted(length(optical_path))));
}
#endif
#else
vec4 corner_haze(vec3 point) { return haze(point); }
#endif
