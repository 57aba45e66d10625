uniform mat4 world_from_shape;
in vec3 position;
in vec3 normal;
out vec3 point;
out vec3 surface_normal;
out vec2 face_place;

void main() {
    point = (world_from_shape * vec4(position, 1.0)).xyz;
    surface_normal = mat3(world_from_shape) * normal;
    vec3 facing = abs(normal);
    face_place = facing.x > 0.7 ? position.zy : facing.y > 0.7 ? position.xz : position.xy;
    gl_Position = clip_from_world * vec4(point, 1.0);
}
