uniform float grain;
uniform float is_cloth;
in vec3 point;
in vec3 grain_place;
in vec3 surface_normal;
in vec4 paint;
out vec4 pixel;

void main() {
    vec3 normal = normalize(is_cloth > 0.5 && !gl_FrontFacing ? -surface_normal : surface_normal);
    // Nearly the 2.2nd power, and cheaper.
    vec3 albedo = paint.rgb * paint.rgb * (0.7 + 0.3 * paint.rgb);
    if (grain > 0.0) {
        add_grain(grain_place, point, grain, albedo, normal);
    }
    vec3 light = studio_light(point, normal, albedo, 0.0, 1.0);
    // Cloth glows where the key is behind it, and its nap catches light at a glance.
    float grazing = 1.0 - abs(dot(normal, normalize(eye - point)));
    light += is_cloth * albedo * (0.3 * max(-dot(normal, to_key), 0.0) + 0.35 * grazing * grazing);
    pixel = vec4(hazed(tone_map(light), point), 1.0);
}
