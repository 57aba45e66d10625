uniform vec2 half_size;
in vec2 corner;
// A world point, and the line's radius in pixels.
in vec4 start;
in vec4 end;
in vec4 color;
out vec2 place;
flat out vec2 length_and_radius;
flat out vec4 tint;

void main() {
    vec4 from = clip_from_world * vec4(start.xyz, 1.0), to = clip_from_world * vec4(end.xyz, 1.0);
    // Cut the line at the near plane.
    float from_depth = from.z + from.w, to_depth = to.z + to.w;
    if (from_depth * to_depth < 0.0) {
        vec4 cut = mix(from, to, from_depth / (from_depth - to_depth));
        if (from_depth < 0.0) { from = cut; } else { to = cut; }
    }
    vec2 origin = from.xy / from.w * half_size, span = to.xy / to.w * half_size - origin;
    float span_length = length(span), reach = start.w + 1.0;
    vec2 along = span_length > 1e-3 ? span / span_length : vec2(1.0, 0.0);
    place = vec2(mix(-reach, span_length + reach, corner.x), corner.y * reach);
    length_and_radius = vec2(span_length, start.w);
    tint = color;
    vec2 at = origin + along * place.x + vec2(-along.y, along.x) * place.y;
    gl_Position = vec4(at / half_size, max(from_depth, to_depth) < 0.0 ? 2.0 : 0.0, 1.0);
}
