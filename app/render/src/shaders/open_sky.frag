uniform float floor_level;
uniform float floor_opacity;
in vec3 sight;
out vec4 pixel;

// Linear.
const vec3 MEADOW = vec3(0.13, 0.18, 0.06);

// Thin clouds on a flat ceiling, which fade toward the horizon.
float clouds(vec3 toward) {
    vec3 place = ASKEW * (toward / (max(toward.y, 0.0) + 0.12) * vec3(1.0, 0.0, 1.0));
    float billow = noise(place) + 0.5 * noise(place * 2.3) + 0.25 * noise(place * 5.9) + 0.12 * noise(place * 14.0);
    return 0.75 * smoothstep(0.1, 0.9, billow) * smoothstep(0.01, 0.14, toward.y);
}

void main() {
    vec3 toward = normalize(sight), color = sky_color(toward);
    if (toward.y > 0.0) {
        color = mix(color, vec3(0.98, 0.97, 0.96), clouds(toward));
        color = mix(color, vec3(1.0, 0.99, 0.94), smoothstep(0.9990, 0.9998, dot(toward, to_key)));
    }
    if (floor_opacity > 0.0 && eye.y > floor_level) {
        vec3 point = eye + toward * (floor_level - eye.y) / min(toward.y, -1e-5);
        vec3 albedo = MEADOW, normal = vec3(0.0, 1.0, 0.0);
        add_grain(point, point, 1.0, albedo, normal);
        // The floor's shadow is laid over this afterwards.
        vec3 ground = tone_map(albedo * (DAY_SKY + SUN * max(dot(normal, to_key), 0.0)));
        color = toward.y < 0.0 ? hazed(ground, point) : color;
    }
    // Half a level of noise hides the bands of a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(color + dither / 255.0, 1.0);
}
