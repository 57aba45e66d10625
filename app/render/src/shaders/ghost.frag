uniform vec4 tint;
in vec3 point;
in vec3 surface_normal;
out vec4 pixel;

void main() {
    base_color();
    float grazing = 1.0 - abs(dot(normalize(surface_normal), normalize(eye - point)));
    float rim = grazing * grazing;
    // Unlit: a lit translucent orange looks brown.
    pixel = vec4(mix(tint.rgb, vec3(1.0, 0.92, 0.78), 0.35 * rim), tint.a * min(0.5 + 0.6 * rim, 1.0));
}
