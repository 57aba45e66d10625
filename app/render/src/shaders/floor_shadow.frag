in vec3 point;
out vec4 pixel;

void main() {
    pixel = vec4(0.03, 0.035 + 0.03 * daylight, 0.06 + 0.05 * daylight, 0.5 * (1.0 - key_share(point, vec3(0.0), 0.009)));
}
