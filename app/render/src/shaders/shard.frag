in vec3 point;
in vec3 surface_normal;
in vec4 paint;
out vec4 pixel;

void main() {
    vec3 normal = normalize(surface_normal), sight = normalize(point - eye), bounce = reflect(sight, normal);
    float grazing = 1.0 - abs(dot(normal, sight));
    // The studio mirrors as a bright ceiling over a dim floor.
    vec3 around = mix(vec3(0.86, 0.92, 1.0), sky_color(bounce), daylight) * mix(0.5, 1.0, smoothstep(-0.3, 0.3, bounce.y));
    float glint = pow(max(dot(bounce, to_key), 0.0), 24.0), mirror = 0.1 + 0.7 * grazing * grazing * grazing;
    vec3 body = paint.rgb * (0.75 + 0.25 * abs(dot(normal, to_key)));
    vec3 color = mix(body, around, mirror / (mirror + paint.a)) + glint;
    pixel = vec4(hazed(min(color, 1.0), point), min(mix(paint.a, 1.0, mirror) + 0.7 * glint, 1.0));
}
