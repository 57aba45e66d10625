// The studio that every shader shares: camera, backdrop and grid. Lengths are metres.

uniform mat4 clip_from_world;
uniform vec3 eye;
uniform vec3 focus;
uniform vec3 to_key;
uniform float height;
uniform float haze_radius;
uniform float grid_cell;
// Seconds.
uniform float time;
// 1 outdoors, and 0 in the studio.
uniform float daylight;

// sRGB.
const vec3 HORIZON = vec3(0.150, 0.163, 0.190);
const vec3 ZENITH = vec3(0.085, 0.092, 0.112);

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
