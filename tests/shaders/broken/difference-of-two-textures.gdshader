shader_type canvas_item;
uniform sampler2D sharp;
uniform sampler2D soft;
void fragment() {
	COLOR = texture(TEXTURE, UV);
	COLOR.rgb += texture(soft, UV).rgb - texture(sharp, UV).rgb; // <- second-texture
}
