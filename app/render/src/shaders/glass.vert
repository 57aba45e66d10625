in vec3 position;
in vec3 normal;
in vec4 color;
out vec3 to_eye;
out vec3 surface_normal;
out vec4 tint;

void main() {
    to_eye = eye - position;
    surface_normal = normal;
    tint = color;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
