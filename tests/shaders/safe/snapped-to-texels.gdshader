shader_type canvas_item;
void fragment() {
	COLOR = texture(TEXTURE, (floor(UV / TEXTURE_PIXEL_SIZE) + 0.5) * TEXTURE_PIXEL_SIZE);
}
