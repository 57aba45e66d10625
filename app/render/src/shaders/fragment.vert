in vec3 position;
in vec3 normal;
in uvec4 color;
in float piece;
out vec3 point;
out vec3 grain_place;
out vec3 surface_normal;
out vec4 paint;

void main() {
    mat4 rows = palette_entry(int(piece));
    point = (vec4(position, 1.0) * rows).xyz;
    grain_place = position;
    surface_normal = normal * mat3(rows);
    paint = vec4(color) / 255.0;
    gl_Position = clip_from_world * vec4(point, 1.0);
}
