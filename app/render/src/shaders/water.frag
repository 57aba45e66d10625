in vec3 point;
// Not a normal: the flow along X, the depth, and the flow along Z.
in vec3 surface_normal;
out vec4 pixel;

// Linear.
const vec3 SHALLOW = vec3(0.075, 0.22, 0.19);
const vec3 DEEP = vec3(0.008, 0.055, 0.095);
// Seconds that ripples drift before they fade. Any longer, and an uneven flow would smear them.
const float DRIFT_TIME = 1.6;

// Metres.
float ripples(vec2 place, float footprint) {
    vec3 churned = ASKEW * vec3(place.x, 0.22 * time, place.y);
    return 0.045 * layer(churned, 0.9, footprint) + 0.014 * layer(ASKEW * churned, 0.22, footprint);
}

void main() {
    float depth = surface_normal.y, footprint = max(length(dFdx(point)), 0.5 * length(dFdy(point)));
    vec2 flow = surface_normal.xz;
    // Two sets take turns, each hidden as it starts over.
    vec2 ages = fract(time / DRIFT_TIME + vec2(0.0, 0.5));
    float relief = mix(ripples(point.xz - flow * ages.x * DRIFT_TIME, footprint),
                       ripples(point.xz - flow * ages.y * DRIFT_TIME + 17.0, footprint), abs(2.0 * ages.x - 1.0));
    vec3 normal = embossed(point, vec3(0.0, 1.0, 0.0), relief * (1.0 + 0.4 * min(length(flow), 3.0)));

    vec3 sight = normalize(point - eye), bounce = reflect(sight, normal);
    float sun = key_share(point, vec3(0.0, 1.0, 0.0), 0.03), facing = abs(dot(normal, sight));
    float murk = 1.0 - exp(-max(depth, 0.0) * (0.5 + 0.25 / max(facing, 0.15)));
    vec3 body = tone_map(mix(SHALLOW, DEEP, murk) * (0.55 + 0.9 * sun * to_key.y));
    float mirror = 0.03 + 0.75 * pow(1.0 - facing, 4.0);
    vec3 around = mix(vec3(0.5, 0.56, 0.66), sky_color(vec3(bounce.x, abs(bounce.y), bounce.z)), daylight);
    float cover = mix(0.2 + 0.76 * murk, 1.0, mirror);
    vec3 color = mix(body, around, mirror / cover);

    float shore = 1.0 - smoothstep(0.02, 0.14, depth), rapids = smoothstep(1.5, 5.0, length(flow));
    float foam = 0.6 * smoothstep(0.035, 0.06, relief + 0.04 * max(shore, rapids)) * max(shore, rapids);
    float white = min(foam * (0.6 + 0.4 * sun) + sun * pow(max(dot(bounce, to_key), 0.0), 160.0), 1.0);
    pixel = vec4(hazed(mix(color, vec3(1.0), white), point), mix(cover, 1.0, white) * smoothstep(0.0, 0.04, depth));
}
