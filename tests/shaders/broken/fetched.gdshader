shader_type canvas_item;
void fragment() {
	ivec2 texel = ivec2(UV * vec2(textureSize(TEXTURE, 0)));
	COLOR = texelFetch(TEXTURE, texel + ivec2(2, 0), 0); // <- outside-frame
}
