// Reads past every edge through a function, in steps of a texel. Its uniforms have names that a patch might want.
shader_type canvas_item;

uniform vec2 offset = vec2(5.0, 3.0);
uniform float weight = 0.5;

vec4 both_sides(sampler2D image, vec2 centre, vec2 reach) {
	return mix(texture(image, centre - reach), texture(image, centre + reach), weight);
}

void fragment() {
	COLOR = both_sides(TEXTURE, UV, offset * TEXTURE_PIXEL_SIZE) * vec4(UV, 1.0, 1.0);
}
