uniform float floor_level;
uniform float floor_opacity;
// The camera's distance in an orthographic view, and otherwise 0.
uniform float flat_distance;
uniform vec3 right;
uniform vec3 up;
uniform vec3 forward;
in vec3 sight;
out vec4 pixel;

const vec3 FLOOR = vec3(0.250, 0.264, 0.296);

void main() {
    vec3 color = mix(HORIZON, ZENITH, smoothstep(0.0, 0.35, sight.y));
    float reach = (floor_level - eye.y) / (abs(sight.y) < 1e-6 ? 1e-6 : sight.y);
    vec3 point = eye + sight * reach;
    vec2 place = point.xz / grid_cell;
    vec3 ground = (eye.y > floor_level ? FLOOR : color) + 0.085 * grid(place, fwidth(place));
    color = mix(color, ground, reach > 0.0 ? floor_opacity * clearness(point) : 0.0);
    if (flat_distance > 0.0) {
        // Squared paper behind the character, shaded below the floor.
        point = focus + (sight - forward) * flat_distance;
        place = vec2(dot(point, normalize(right)), dot(point, normalize(up))) / grid_cell;
        bool is_floor = floor_opacity > 0.0 && (point.y < floor_level || forward.y < -0.99);
        color = (is_floor ? FLOOR : HORIZON) + 0.085 * grid(place, fwidth(place));
    }
    // Half a level of noise hides the bands of a dark gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(color + noise / 255.0, 1.0);
}
