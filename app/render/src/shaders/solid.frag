uniform vec4 tint;
uniform float is_static;
in vec3 point;
in vec3 surface_normal;
in vec2 face_place;
out vec4 pixel;

void main() {
    vec3 color = tone_map(studio_light(point, normalize(surface_normal), pow(tint.rgb, vec3(2.2)), 0.0, 0.9));
    vec2 place = face_place / grid_cell;
    color += 0.07 * is_static * grid(place, fwidth(place));
    pixel = vec4(mix(HORIZON, hazed(color, point), mix(1.0, sqrt(clearness(point)), is_static)), tint.a);
}
