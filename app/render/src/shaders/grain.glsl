// Noise, and the mottling that keeps a plain colour from looking like plastic.

vec4 scrambled(uvec4 cells) {
    cells = (cells ^ (cells >> 15u)) * 0x2c1b3c6du;
    cells = (cells ^ (cells >> 12u)) * 0x297a2d39u;
    return vec4(ivec4(cells >> 16u)) / 32767.5 - 1.0;
}

// Smooth, from -1 to 1, and about one unit from crest to trough.
float noise(vec3 place) {
    const uvec3 STRIDES = uvec3(73856093u, 19349663u, 83492791u);
    uvec3 cell = uvec3(ivec3(floor(place))) * STRIDES;
    vec3 along = smoothstep(0.0, 1.0, fract(place));
    uvec4 corners = cell.x + cell.y + cell.z + uvec4(0u, STRIDES.x, STRIDES.y, STRIDES.x + STRIDES.y);
    vec4 square = mix(scrambled(corners), scrambled(corners + STRIDES.z), along.z);
    vec2 edge = mix(square.xy, square.zw, along.y);
    return mix(edge.x, edge.y, along.x);
}

// Turns each layer of noise, so that no lattice shows.
const mat3 ASKEW = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);

// Noise with crests `size` metres apart, which fades before it is finer than a pixel of `footprint` metres.
float layer(vec3 place, float size, float footprint) {
    return noise(place / size) * clamp(1.3 - 1.6 * footprint / size, 0.0, 1.0);
}

// The normal of a surface that is raised by `relief` metres.
vec3 embossed(vec3 point, vec3 normal, float relief) {
    vec3 across = dFdx(point), up = dFdy(point);
    vec3 across_side = cross(up, normal), up_side = cross(normal, across);
    float area = dot(across, across_side);
    vec3 slope = (dFdx(relief) * across_side + dFdy(relief) * up_side) / (abs(area) < 1e-20 ? 1.0 : area);
    return normalize(normal - slope / max(length(slope), 1.0));
}

// Mottles a linear colour and roughens a normal. `place` is fixed to the surface, so that the grain moves with it.
void add_grain(vec3 place, vec3 point, float strength, inout vec3 albedo, inout vec3 normal) {
    float footprint = sqrt(length(dFdx(point)) * length(dFdy(point)));
    vec3 turned = ASKEW * place, turned_twice = ASKEW * turned;
    float patches = layer(turned, 3.1, footprint), clods = layer(turned_twice, 0.47, footprint);
    float tufts = layer(turned, 0.075, footprint), grit = layer(turned_twice, 0.014, footprint);
    // Lighter spots are also drier.
    albedo *= 1.0 + strength * (vec3(0.22, 0.15, 0.10) * (patches + 0.8 * clods) + 0.15 * tufts + 0.24 * grit);
    normal = embossed(point, normal, strength * (0.035 * clods + 0.007 * tufts));
}

