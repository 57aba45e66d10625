// The lights of the studio and of daylight, and the air between.

// Linear.
const vec3 SUN = vec3(1.50, 1.34, 1.08);
const vec3 DAY_SKY = vec3(0.31, 0.39, 0.53);

// A warm key with shadows, a cool fill, a rim from behind, and sky and floor all round.
// Outdoors the key is the sun, and there is no rim. Linear.
vec3 studio_light(vec3 point, vec3 normal, vec3 albedo, float metal, float rough) {
    vec3 to_eye = normalize(eye - point);
    vec3 to_fill = normalize(vec3(to_key.z, 0.18, -to_key.x));
    vec3 to_rim = normalize(vec3(-to_key.x, 0.3, -to_key.z));
    float key = max(dot(normal, to_key), 0.0) * key_share(point, normal, 0.006);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);

    vec3 surround = mix(vec3(0.10, 0.095, 0.095), vec3(0.27, 0.30, 0.36), normal.y * 0.5 + 0.5);
    surround = mix(surround, mix(vec3(0.19, 0.18, 0.14), DAY_SKY, normal.y * 0.5 + 0.5), daylight);
    vec3 key_light = mix(vec3(1.22, 1.13, 1.0), SUN, daylight) * key;
    vec3 fill_light = vec3(0.20, 0.24, 0.31) * (1.0 - 0.6 * daylight) * max(dot(normal, to_fill), 0.0);
    vec3 diffuse = surround + key_light + fill_light;

    float sharpness = exp2(10.0 - 9.0 * clamp(rough, 0.2, 1.0));
    float glint = pow(max(dot(normal, normalize(to_key + to_eye)), 0.0), sharpness) * (sharpness + 8.0) / 8.0;
    // With nothing to mirror, a true metal would be black, so it keeps some diffuse light.
    vec3 specular = mix(vec3(0.04), albedo * 0.5, metal) * (key_light * glint + surround);
    // Outdoors a rough surface is matte: a sheen on all the land would grey it.
    specular *= 1.0 - daylight * smoothstep(0.7, 1.0, rough);
    float rim = grazing * grazing * max(dot(normal, to_rim) + 0.25, 0.0) * (1.0 - daylight);
    return albedo * diffuse * (1.0 - 0.45 * metal) + specular + vec3(0.55, 0.68, 0.9) * rim * (0.22 + albedo);
}

// Linear light to sRGB. Colours keep their value up to a shoulder, and then roll off toward white.
vec3 tone_map(vec3 light) {
    const float SHOULDER = 0.55;
    vec3 over = max(light - SHOULDER, 0.0);
    return pow(max(light - over + over / (1.0 + over / (1.0 - SHOULDER)), 0.0), vec3(1.0 / 2.2));
}

// sRGB. Below the horizon it is the haze's colour.
vec3 sky_color(vec3 sight) {
    const vec3 LOW = vec3(0.79, 0.85, 0.90), HIGH = vec3(0.27, 0.48, 0.80), GLARE = vec3(1.0, 0.95, 0.84);
    float glare = max(dot(sight, to_key), 0.0);
    glare *= glare;
    return mix(mix(HIGH, LOW, exp(-8.0 * max(sight.y, 0.0))), GLARE, 0.55 * glare * glare * glare);
}

// What is left of a point's sRGB colour at the eye.
vec3 hazed(vec3 color, vec3 point) {
    if (daylight < 0.5) {
        return color;
    }
    float reach = max(distance(point, eye), 1e-6);
    vec3 sight = (point - eye) / reach;
    return mix(sky_color(vec3(sight.x, min(sight.y, 0.0), sight.z)), color, exp(-reach / haze_radius));
}
