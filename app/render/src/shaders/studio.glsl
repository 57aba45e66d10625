// The studio that every shader shares: camera, lights, shadow, backdrop and grid. Lengths are metres.

uniform mat4 clip_from_world;
uniform vec3 eye;
uniform vec3 focus;
uniform vec3 to_key;
uniform float height;
uniform float haze_radius;
uniform float grid_cell;
uniform mat4 light_from_world;
uniform float shadow_radius;
uniform highp sampler2DShadow shadow_map;

// sRGB.
const vec3 HORIZON = vec3(0.150, 0.163, 0.190);
const vec3 ZENITH = vec3(0.085, 0.092, 0.112);

// How much of the key light reaches a point. `blur` is in character heights.
float key_share(vec3 point, float blur) {
    const int TAPS = 10;
    vec3 place = (light_from_world * vec4(point, 1.0)).xyz * 0.5 + 0.5;
    float spread = blur * height / (2.0 * shadow_radius);
    float sum = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        // A sunflower spiral covers a disc evenly.
        float turn = 2.39996 * float(tap);
        vec2 offset = vec2(cos(turn), sin(turn)) * sqrt((float(tap) + 0.5) / float(TAPS));
        sum += textureLod(shadow_map, vec3(place.xy + offset * spread, min(place.z, 0.999)), 0.0);
    }
    vec2 from_middle = abs(place.xy - 0.5);
    return max(from_middle.x, from_middle.y) > 0.5 ? 1.0 : sum / float(TAPS);
}

// A warm key with shadows, a cool fill, a rim from behind, and sky and floor all round. Linear.
vec3 studio_light(vec3 point, vec3 normal, vec3 albedo, float metal, float rough) {
    vec3 to_eye = normalize(eye - point);
    vec3 to_fill = normalize(vec3(to_key.z, 0.18, -to_key.x));
    vec3 to_rim = normalize(vec3(-to_key.x, 0.3, -to_key.z));
    // Lifting the point by more than the blur keeps a surface from shading itself.
    float key = max(dot(normal, to_key), 0.0) * key_share(point + normal * 0.011 * height, 0.006);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);

    vec3 surround = mix(vec3(0.10, 0.095, 0.095), vec3(0.27, 0.30, 0.36), normal.y * 0.5 + 0.5);
    vec3 key_light = vec3(1.22, 1.13, 1.0) * key;
    vec3 diffuse = surround + key_light + vec3(0.20, 0.24, 0.31) * max(dot(normal, to_fill), 0.0);

    float sharpness = exp2(10.0 - 9.0 * clamp(rough, 0.2, 1.0));
    float glint = pow(max(dot(normal, normalize(to_key + to_eye)), 0.0), sharpness) * (sharpness + 8.0) / 8.0;
    // With nothing to mirror, a true metal would be black, so it keeps some diffuse light.
    vec3 specular = mix(vec3(0.04), albedo * 0.5, metal) * (key_light * glint + surround);
    float rim = grazing * grazing * max(dot(normal, to_rim) + 0.25, 0.0);
    return albedo * diffuse * (1.0 - 0.45 * metal) + specular + vec3(0.55, 0.68, 0.9) * rim * (0.22 + albedo);
}

// Linear light to sRGB. Colours keep their value up to a shoulder, and then roll off toward white.
vec3 tone_map(vec3 light) {
    const float SHOULDER = 0.55;
    vec3 over = max(light - SHOULDER, 0.0);
    return pow(max(light - over + over / (1.0 + over / (1.0 - SHOULDER)), 0.0), vec3(1.0 / 2.2));
}

// 1 at the focus, falling to 0 toward the horizon.
float clearness(vec3 point) {
    vec3 away = (point - focus) / haze_radius;
    float haze = 1.0 + dot(away, away);
    return 1.0 / (haze * haze);
}

// How much of a pixel the lines at whole values of `place` cover. `pixel` is the pixel's size in cells.
float grid_lines(vec2 place, vec2 pixel) {
    vec2 cover = clamp(1.0 - abs(fract(place - 0.5) - 0.5) / max(pixel, 1e-6), 0.0, 1.0);
    // Lines that crowd together fade before they shimmer.
    cover *= clamp(1.0 - pixel * 5.0, 0.0, 1.0);
    return max(cover.x, cover.y);
}

float grid(vec2 place, vec2 pixel) {
    return max(grid_lines(place, pixel), 0.35 * grid_lines(place * 4.0, pixel * 4.0));
}
