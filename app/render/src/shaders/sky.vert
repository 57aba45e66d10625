uniform vec3 right;
uniform vec3 up;
uniform vec3 forward;
in vec2 corner;
out vec3 sight;

void main() {
    sight = forward + right * corner.x + up * corner.y;
    gl_Position = vec4(corner, 0.0, 1.0);
}
