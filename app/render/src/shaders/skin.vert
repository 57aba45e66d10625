uniform float setback;
// Where this figure's joints start in the palette.
in float first_joint;
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 color;
in vec4 strong_joints;
in vec4 weak_joints;
in vec4 strong_weights;
in vec4 weak_weights;
out vec3 point;
out vec3 surface_normal;
out vec2 image_place;
out vec4 vertex_color;
out vec2 heat_and_highlight;

// Column 3 holds the joint's heat and highlight.
mat4 joint(float number) {
    return palette_entry(int(first_joint + number));
}

mat4 blend(vec4 joints, vec4 weights) {
    return joint(joints.x) * weights.x + joint(joints.y) * weights.y
         + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
}

void main() {
    mat4 rows = blend(strong_joints, strong_weights);
    if (weak_weights.x > 0.0) {
        rows += blend(weak_joints, weak_weights);
    }
    point = (vec4(position, 1.0) * rows).xyz;
    // Cofactors keep the normal true to the winding under shear and mirroring.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    surface_normal = normalize(normal * mat3(cross(y, z), cross(z, x), cross(x, y)));
    image_place = vec2(uv.x, 1.0 - uv.y);
    vertex_color = color;
    heat_and_highlight = rows[3].xy;
    vec3 away = point - eye;
    gl_Position = clip_from_world * vec4(point + away * (setback / max(length(away), 1e-9)), 1.0);
}
