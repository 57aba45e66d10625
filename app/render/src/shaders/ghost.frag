uniform vec4 tint;
in vec3 point;
in vec3 surface_normal;
out vec4 pixel;

void main() {
    base_color();
    vec3 normal = normalize(gl_FrontFacing ? surface_normal : -surface_normal);
    float grazing = 1.0 - abs(dot(normal, normalize(eye - point)));
    // Shade would turn a translucent orange brown, so form is shown only by glowing more.
    float glow = 0.6 * grazing * grazing + 0.3 * pow(max(dot(normal, to_key), 0.0), 2.0);
    pixel = vec4(mix(tint.rgb, tint.r > tint.b ? vec3(1.0, 0.9, 0.7) : vec3(0.85, 0.95, 1.0), 0.7 * glow), min(tint.a * (0.44 + glow), 1.0));
}
