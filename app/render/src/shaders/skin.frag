uniform float unlit;
uniform float metallic;
uniform float roughness;
uniform vec3 emissive;
uniform vec3 heat_stops[5];
uniform float heat_share;
uniform float material_share;
// 1 for a level.
uniform float cutaway;
// The height of what the character stands on.
uniform float ground;
in vec3 point;
in vec3 surface_normal;
out vec4 pixel;

// Linear.
const vec3 CLAY = vec3(0.47, 0.5, 0.55);
// sRGB.
const vec3 SELECTED = vec3(0.33, 0.64, 1.0);

vec3 heat_color(float heat) {
    vec3 color = heat_stops[0];
    for (int stop = 1; stop < 5; stop++) {
        color = mix(color, heat_stops[stop], clamp(heat * 4.0 - float(stop - 1), 0.0, 1.0));
    }
    return color;
}

// Whether this point stands between the eye and a character at the focus. The ground that it is on never does.
bool is_in_the_way() {
    vec3 ahead = normalize(focus - eye);
    float reach = distance(focus, eye), along = dot(point - eye, ahead);
    float aside = length(point - eye - ahead * along) * reach / max(along, 1e-6);
    float above = (point.y - ground) / height - 0.08;
    float cut = min(min((1.0 - aside / height) * 5.0, ((reach - along) / height - 0.2) * 8.0), above * 40.0);
    // The rim fades by an ordered dither.
    vec2 cell = mod(floor(gl_FragCoord.xy), 2.0);
    return cut > (mod(2.0 * cell.x + 3.0 * cell.y, 4.0) + 0.5) / 4.0;
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? surface_normal : -surface_normal);
    if (cutaway > 0.5 && is_in_the_way()) {
        discard;
    }
    vec4 base = base_color();
    vec3 albedo = mix(CLAY, base.rgb, material_share);
    vec3 light = studio_light(point, normal, albedo, metallic * material_share, mix(0.6, roughness, material_share));
    vec3 lit = tone_map(light + emissive * material_share);
    vec3 color = hazed(mix(lit, pow(albedo, vec3(1.0 / 2.2)), unlit * material_share), point);
    // Heat takes only light and shade from the studio, so that its hue matches the legend.
    color = mix(color, heat_color(heat_and_highlight.x) * (0.28 + 1.1 * color.g * sqrt(color.g)), heat_share);

    float grazing = 1.0 - abs(dot(normal, normalize(eye - point)));
    float mark = smoothstep(0.35, 0.65, heat_and_highlight.y) * (0.5 * (1.0 - heat_share) + 0.9 * grazing * grazing);
    vec3 mark_color = mix(SELECTED * (0.6 + 0.5 * color.g), vec3(1.0), heat_share);
    pixel = vec4(mix(color, mark_color, min(mark, 1.0)), base.a);
}
