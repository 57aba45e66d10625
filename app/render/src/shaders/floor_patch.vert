uniform vec3 middle_and_sides[3];
in vec2 corner;
out vec3 point;

void main() {
    point = middle_and_sides[0] + middle_and_sides[1] * corner.x + middle_and_sides[2] * corner.y;
    gl_Position = clip_from_world * vec4(point, 1.0);
}
