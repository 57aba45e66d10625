// The key light's two cascades, near and far, which lie side by side in one map.

uniform highp sampler2DShadow shadow_map;
uniform mat4 cascade_from_world[2];
// Metres a texel, in each.
uniform vec2 cascade_texels;
uniform float cascade_side;
uniform int cascades_used;
uniform int has_many_taps;

// Where a cascade starts to give way, and where it has, as shares of its half-width.
const vec2 CASCADE_RIM = vec2(0.8, 0.95);

// A point's place in the map, and the radius of its blur there. `leaving` runs from 0 to 1 across the rim.
vec4 shadow_place(int cascade, vec3 point, vec3 normal, float blur, out float leaving) {
    float texel = cascade_texels[cascade];
    float radius = clamp(blur * height, 1.3 * texel, 12.0 * texel);
    // Lifting the point by more than the blur keeps a surface from shading itself.
    vec3 clip = (cascade_from_world[cascade] * vec4(point + normal * (1.3 * radius + 1.2 * texel), 1.0)).xyz;
    // With no far cascade, the near one holds every caster, and serves at any depth behind them.
    float depth = cascades_used > 1 ? abs(clip.z) : 0.0;
    leaving = smoothstep(CASCADE_RIM.x, CASCADE_RIM.y, max(max(abs(clip.x), abs(clip.y)), depth));
    vec3 place = clamp(clip, -0.98, 0.98) * 0.5 + 0.5;
    return vec4((place.x + float(cascade)) * 0.5, place.yz, radius / (texel * cascade_side));
}

// Percentage-closer filtering. The taps pass one by one to the far cascade, so the two blend at no extra cost.
float filtered(const int taps, vec4 near, vec4 far, float far_share) {
    float sum = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        // A sunflower spiral covers a disc evenly.
        float turn = 2.39996 * float(tap), share = (float(tap) + 0.5) / float(taps);
        vec4 place = far_share > 1.0 - share ? far : near;
        vec2 offset = vec2(0.5 * cos(turn), sin(turn)) * sqrt(share);
        sum += textureLod(shadow_map, vec3(place.xy + offset * place.w, place.z), 0.0);
    }
    return sum / float(taps);
}

// How much of the key light reaches a point. `blur` is in character heights.
float key_share(vec3 point, vec3 normal, float blur) {
    float far_share, beyond;
    vec4 near = shadow_place(0, point, normal, blur, far_share), far = shadow_place(1, point, normal, blur, beyond);
    if (cascades_used < 2) {
        beyond = cascades_used == 0 ? 1.0 : far_share;
        far_share = 0.0;
    }
    if (beyond >= 1.0 || dot(normal, to_key) < 0.0) {
        return 1.0;
    }
    if (has_many_taps == 1) {
        return mix(filtered(16, near, far, far_share), 1.0, beyond);
    }
    return mix(filtered(4, near, far, far_share), 1.0, beyond);
}

