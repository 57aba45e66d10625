in vec2 place;
flat in vec2 length_and_radius;
flat in vec4 tint;
out vec4 pixel;

void main() {
    float gap = length(vec2(place.x - clamp(place.x, 0.0, length_and_radius.x), place.y));
    pixel = vec4(tint.rgb, tint.a * clamp(length_and_radius.y + 0.5 - gap, 0.0, 1.0));
}
