// How paint, glass and lamps take the light. It needs light.glsl, and `glow`, which multiplies the lamps.
// `kind` is gloss; how much it shines by itself; how sheltered it is from the sun.
const vec3 CABIN_FILL = vec3(0.24, 0.20, 0.15);  // warm, to offset the blue of the sky's light
// Linear. In the dark they keep the shape of a car, and of its cabin, readable.
const vec3 NIGHT_FILL = vec3(0.075, 0.08, 0.11), DASH_GLOW = vec3(0.035, 0.04, 0.06);

// A sharp horizon and a tight glint are what make paint look wet, but between vertices they would smear.
#ifdef RICH
const float HORIZON_BLUR = 0.035, GLINT_POWER = 220.0, GLINT = 0.7;
#else
const float HORIZON_BLUR = 0.25, GLINT_POWER = 24.0, GLINT = 0.12;
#endif

vec4 finish(vec3 point, vec3 facing, vec4 albedo, vec3 kind, float sun) {
    float gloss = kind.x, shelter = kind.z;
    vec3 ray = normalize(point - eye.xyz), mirrored = reflect(ray, facing);
    float day = daylight(point), shine = kind.y;
    sun *= 1.0 - 0.75 * shelter;
    vec3 falling = light_at(point, facing, max(sun, 0.3 * (1.0 - shelter)));
#ifdef LAMPLIT
    float open = 1.0 - in_tunnel(point).a;
    falling = sqrt(falling * falling * (1.0 - 0.88 * shelter * (1.0 - day)) + (1.0 - day) * mix(NIGHT_FILL, DASH_GLOW, shelter));
    sun *= open * SUNLIGHT.b / 0.7;
    if (shine < 0.75) shine *= day;  // it only looked bright
#else
    float open = 1.0;
#endif
    vec3 lit = albedo.rgb * (falling * (1.0 + 0.1 * shelter) + CABIN_FILL * (shelter * day * day));

    // The clear coat reflects the sky as it is, and the flakes under it reflect it in the paint's colour.
    float above = smoothstep(-HORIZON_BLUR, HORIZON_BLUR, mirrored.z - 0.06);
    vec3 around = mix(vec3(0.17, 0.19, 0.20) * day, sky(mirrored), above * open);
    float grazing = 1.0 - abs(dot(ray, facing));
    float mirror = gloss * (0.05 + 0.5 * grazing * grazing * grazing * grazing) * (1.0 - 0.6 * shelter);
    lit += albedo.rgb * gloss * (0.30 * around.g - 0.09 * day);
    float toward = max(dot(mirrored, to_sun.xyz), 0.0);
    float glint = gloss * sun * (GLINT * pow(toward, 8.0 + GLINT_POWER * gloss) + 0.10 * pow(toward, 10.0));
    vec3 shown = mix(lit, around, mirror) + GLARE * glint;

    // A pale lamp that is brighter than the screen can show clips toward white, as it does on film.
    vec3 lamp = albedo.rgb * max(glow, 1.0);
    shown = min(mix(shown, lamp, min(shine * glow, 1.0)), 1.0);
    return vec4(seen(shown, point), min(albedo.a + mirror + glint, 1.0));
}
