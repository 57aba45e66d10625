uniform float floor_level;
uniform float floor_opacity;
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
    // Half a level of noise hides the bands of a dark gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(color + noise / 255.0, 1.0);
}
