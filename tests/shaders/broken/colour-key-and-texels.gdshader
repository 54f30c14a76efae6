shader_type canvas_item;
void fragment() {
	if (distance(COLOR.rgb, vec3(51.0, 153.0, 102.0) / 255.0) < 0.004) {
		COLOR = texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE * 4.0); // <- outside-frame
	}
}
