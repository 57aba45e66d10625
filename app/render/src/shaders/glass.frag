in vec3 to_eye;
in vec3 surface_normal;
in vec4 tint;
out vec4 pixel;

void main() {
    float grazing = 1.0 - abs(dot(normalize(surface_normal), normalize(to_eye)));
    float cover = gl_FrontFacing ? 0.24 + 0.7 * grazing * grazing : 0.1;
    pixel = vec4(tint.rgb * (0.85 + 0.15 * surface_normal.y), tint.a * cover);
}
