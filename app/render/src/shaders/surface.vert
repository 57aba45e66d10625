uniform mat4 world_from_copies;
uniform float draw_distance;
uniform float sway;
in vec3 position;
in vec3 normal;
in uvec4 color;
in vec3 copy_position;
in vec4 copy_rotation;
in vec3 copy_scale;
in uvec4 copy_tint;
out vec3 point;
out vec3 grain_place;
out vec3 surface_normal;
out vec4 paint;

vec3 turned(vec3 vector) {
    return vector + 2.0 * cross(copy_rotation.xyz, cross(copy_rotation.xyz, vector) + copy_rotation.w * vector);
}

void main() {
    vec3 origin = (world_from_copies * vec4(copy_position, 1.0)).xyz;
    float presence = clamp(5.0 * (1.0 - distance(origin, eye) / draw_distance), 0.0, 1.0);
    vec3 offset = turned(position * copy_scale) * presence;
    point = copy_position + offset;
    grain_place = point;
    // Gusts roll across the land as waves.
    float phase = 1.9 * time - dot(copy_position.xz, vec2(0.55, 0.3));
    point.xz += sway * max(offset.y, 0.0) * vec2(0.8, 0.4) * sin(vec2(phase, 1.7 * phase));
    point = (world_from_copies * vec4(point, 1.0)).xyz;
    surface_normal = mat3(world_from_copies) * turned(normal / copy_scale);
    paint = vec4(color) * vec4(copy_tint) / (255.0 * 255.0);
    gl_Position = clip_from_world * vec4(point, 1.0);
}
