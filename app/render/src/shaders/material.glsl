uniform sampler2D material_image;
uniform vec4 material_color;
// The least alpha that is drawn, and the least above it that is not.
uniform vec2 alphas;
in vec2 image_place;
in vec4 vertex_color;
// A highlight of -1 hides the skin.
in vec2 heat_and_highlight;

// Linear. It discards what the material cuts out.
vec4 base_color() {
    vec4 texel = texture(material_image, image_place);
    vec4 color = material_color * vertex_color * vec4(pow(texel.rgb, vec3(2.2)), texel.a);
    if (color.a < alphas.x || color.a >= alphas.y || heat_and_highlight.y < -0.5) {
        discard;
    }
    return color;
}
